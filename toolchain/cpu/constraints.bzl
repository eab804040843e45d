"""Turns CPUs and features into the constraint values that platforms and settings share.

A setting lists one value for each feature. So where one CPU's features hold
another's, Bazel sees its setting as the more specific and select() takes it.
"""

# Not part of the public interface: the repositories that marchkit generates load it.
visibility("public")

def constraints(architecture, features, name = None):
    """Lists the constraint values of a CPU.

    Args:
      architecture: A value of ARCHITECTURES.
      features: Its features.
      name: A name from the CPU table, "custom", or None to match any name.

    Returns:
      Labels.
    """
    names = ["with_" + feature for feature in features] + (["named_" + name] if name else [])
    return [architecture.constraint] + [Label("//toolchain/cpu/internal:" + name) for name in names]

def cpu_platform(name, architecture, cpu, features, origin = "table", **kwargs):
    """Defines the platform of Linux on a CPU.

    Args:
      name: The target's name.
      architecture: A value of ARCHITECTURES.
      cpu: A name from the CPU table, or "custom".
      features: The CPU's features.
      origin: Where its flags come from: "table", "env" or "native".
      **kwargs: Common attributes.
    """
    native.platform(
        name = name,
        constraint_values = constraints(architecture, features, cpu) + [
            Label("@platforms//os:linux"),
            Label("//toolchain/cpu/internal:from_" + origin),
            Label("//toolchain/testing:marchkit_platform"),
        ],
        **kwargs
    )
