"""Turns CPUs and features into the constraint values that platforms and settings share.

A setting lists one value for each feature. So where one CPU's features hold
another's, Bazel sees its setting as the more specific and select() takes it.
"""

def constraints(features, name = None, architecture = "x86_64"):
    """Lists the constraint values of a CPU.

    Args:
      features: Its features.
      name: A name from the CPU table, "custom", or None to match any name.
      architecture: x86_64 or aarch64.

    Returns:
      Labels.
    """
    names = ["with_" + feature for feature in features] + (["named_" + name] if name else [])
    return [Label("@platforms//cpu:" + architecture)] + [Label("//toolchain/cpu/internal:" + name) for name in names]

def cpu_platform(name, cpu, features, origin = "table", architecture = "x86_64", **kwargs):
    """Defines the platform of Linux on a CPU.

    Args:
      name: The target's name.
      cpu: A name from the CPU table, or "custom".
      features: The CPU's features.
      origin: Where its flags come from: "table", "env" or "native".
      architecture: x86_64 or aarch64.
      **kwargs: Common attributes.
    """
    native.platform(
        name = name,
        constraint_values = constraints(features, cpu, architecture) + [
            Label("@platforms//os:linux"),
            Label("//toolchain/cpu/internal:from_" + origin),
        ],
        **kwargs
    )
