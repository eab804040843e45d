load("@rules_cc//cc:cc_library.bzl", "cc_library")

# PyTorch's stable interface, which is all in this one library.
cc_library(
    name = "stable",
    srcs = ["lib/libtorch_cpu.so"],
    # The oldest version that the operator has to load in: 2.10.
    defines = ["TORCH_TARGET_VERSION=0x020a000000000000"],
    includes = ["include"],
    textual_hdrs = glob([
        "include/torch/csrc/inductor/aoti_torch/**/*.h",
        "include/torch/csrc/stable/**/*.h",
        "include/torch/headeronly/**/*.h",
        "include/c10/**/*.h",
    ]),
    visibility = ["//visibility:public"],
)
