load("@marchkit//toolchain/testing:test_toolchain.bzl", "test_toolchain")

test_toolchain(
    name = "on_any_cpu",
    toolchain_type = "@bazel_tools//tools/test:default_test_toolchain_type",
)
