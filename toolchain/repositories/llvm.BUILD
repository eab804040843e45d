load("@marchkit//toolchain:clang_toolchain.bzl", "clang_toolchain")
load("@marchkit//toolchain/cpu:parts.bzl", "needs_part")
load("@rules_cc//cc:cc_import.bzl", "cc_import")

package(default_visibility = ["//visibility:public"])

exports_files(glob(["bin/*"]))

# Every tool needs these.
filegroup(
    name = "libraries",
    srcs = glob(
        ["lib/*.so*"],
        allow_empty = True,
    ),
)

filegroup(
    name = "tools",
    srcs = glob(["bin/*"]) + [":libraries"],
)

filegroup(
    name = "exported",
    srcs = glob([
        "bin/*",
        "lib/**",
    ]) + [":openmp_library"],
)

# A project's own LLVM may have none.
filegroup(
    name = "openmp_library",
    srcs = glob(
        ["openmp/*"],
        allow_empty = True,
    ),
)

cc_import(
    name = "openmp",
    shared_library = "openmp/libomp.so",
    target_compatible_with = needs_part("openmp"),
)

# Bazel looks for a toolchain's programs below the package that defines it.
clang_toolchain(
    name = "cc_toolchain",
    knows_modules = "{knows_modules}",
    resources = "lib/clang/{major}",
)
