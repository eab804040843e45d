"""Says where a test that is built for one of marchkit's platforms may run."""

load("//toolchain/cpu:host.bzl", "HOST")

# Not part of the public interface: the repositories that marchkit generates load it.
visibility("public")

_no_tools = rule(implementation = lambda _ctx: [platform_common.ToolchainInfo()])

def test_toolchain(name, toolchain_type):
    """Lets such a test run wherever the compiler does, as it can before Bazel 9.

    Bazel 9 wants an execution platform with all of the target platform's constraints, and none has
    those of a CPU. The guard, `emulate` and `worker_cpu` deal with a machine that lacks the CPU.
    Platforms that do not descend from marchkit's keep Bazel's rule.

    Args:
      name: The toolchain's name.
      toolchain_type: The type that Bazel resolves for every test.
    """
    _no_tools(name = name + ".info")
    native.toolchain(
        name = name,
        exec_compatible_with = [HOST.constraint, Label("@platforms//os:linux")],
        target_compatible_with = [Label(":marchkit_platform")],
        toolchain = name + ".info",
        toolchain_type = toolchain_type,
    )
