load("@marchkit//toolchain:clang_toolchain.bzl", "clang_toolchain")

package(default_visibility = ["//visibility:public"])

exports_files(glob(["bin/*"]))

# Every tool needs these.
filegroup(
    name = "libraries",
    srcs = glob(["lib/*.so.*"]),
)

filegroup(
    name = "tools",
    srcs = glob(["bin/*"]) + [":libraries"],
)

# Bazel looks for a toolchain's programs below the package that defines it.
clang_toolchain(
    name = "cc_toolchain",
    builtin_headers = "lib/clang/{major}/include",
)
