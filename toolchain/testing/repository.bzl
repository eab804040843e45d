"""The toolchain that lets tests run under a CPU's platform, for the versions of Bazel that ask for one."""

visibility("//")

def _test_toolchains_impl(repository_ctx):
    # A `toolchain` whose type does not exist is an error in every build, so older Bazels get an empty package.
    tests = repository_ctx.read(Label("@bazel_tools//tools/test:BUILD"))
    has_type = '"default_test_toolchain_type"' in tests
    repository_ctx.file("BUILD.bazel", repository_ctx.read(Label(":toolchains.BUILD")) if has_type else "")

test_toolchains = repository_rule(implementation = _test_toolchains_impl)
