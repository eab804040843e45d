load("@rules_cc//cc:cc_library.bzl", "cc_library")

# TensorFlow's C interface for operators and their kernels.
cc_library(
    name = "kernels",
    srcs = ["libtensorflow_framework.so.2"],
    includes = ["include"],
    textual_hdrs = glob([
        "include/tensorflow/c/**/*.h",
        "include/tensorflow/core/common_runtime/next_pluggable_device/c/*.h",
        "include/tensorflow/core/platform/ctstring*.h",
        "include/tsl/platform/*.h",
        "include/xla/tsl/c/*.h",
    ]),
    visibility = ["//visibility:public"],
)
