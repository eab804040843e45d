"""Turns CPUs and features into platforms, and into the settings that match them.

A *fact* is that the CPU has a feature, or a name. A platform states its facts as constraint values. Each fact also
has a flag, which follows the platform unless a rule has chosen another CPU (see choice.bzl).

A setting lists one flag for each feature. So where one CPU's features hold
another's, Bazel sees its setting as the more specific and select() takes it.
"""

load(":target_cpu.bzl", "CpuInfo")

# Not part of the public interface: the repositories that marchkit generates load it.
visibility("public")

def _internal(name):
    return Label("//toolchain/cpu/internal:" + name)

def _flag_impl(ctx):
    holds = ctx.attr.on_platform
    if CpuInfo in ctx.attr._chosen:
        cpu = ctx.attr._chosen[CpuInfo]
        holds = ctx.attr.fact in ["named_" + cpu.cpu] + ["with_" + feature for feature in cpu.features]
    return [config_common.FeatureFlagInfo(value = str(holds))]

_flag = rule(
    implementation = _flag_impl,
    attrs = {
        "fact": attr.string(),
        "on_platform": attr.bool(),
        "_chosen": attr.label(default = _internal("chosen_cpu")),
    },
)

def cpu_fact(name, constraint_setting):
    """Defines a fact's constraint value, and its flag NAME.holds.

    Args:
      name: with_FEATURE or named_CPU.
      constraint_setting: The setting that it is a value of.
    """
    native.constraint_value(name = name, constraint_setting = constraint_setting)
    _flag(name = name + ".holds", fact = name, on_platform = select({name: True, "//conditions:default": False}))

def _facts(features, cpu, origin):
    facts = [_internal("with_" + feature) for feature in features]
    if origin == "own":
        return facts + [Label("@marchkit_cpus//:named_" + cpu)]
    return facts + ([_internal("named_" + cpu)] if cpu else [])

def cpu_platform(name, architecture, cpu, features, origin = "table", **kwargs):
    """Defines the platform of Linux on a CPU.

    Args:
      name: The target's name.
      architecture: A value of ARCHITECTURES.
      cpu: A name from the CPU table, the name of one of the project's own, or "custom".
      features: The CPU's features.
      origin: Where its flags come from: "table", "env", "native" or "own".
      **kwargs: Common attributes.
    """
    native.platform(
        name = name,
        constraint_values = _facts(features, cpu, origin) + [
            architecture.constraint,
            Label("@platforms//os:linux"),
            Label("//toolchain/testing:marchkit_platform"),
            _internal("from_" + origin),
        ],
        **kwargs
    )

def cpu_setting(name, architecture, features, cpu = None, origin = "table"):
    """Defines a setting for select().

    Args:
      name: The target's name.
      architecture: A value of ARCHITECTURES.
      features: The features that a CPU must have to match.
      cpu: The name that it must have, or None for any.
      origin: Whose name that is: "table" or "own".
    """
    facts = _facts(features, cpu, origin if cpu else "table")
    native.config_setting(
        name = name,
        constraint_values = [architecture.constraint],
        flag_values = {fact.same_package_label(fact.name + ".holds"): "True" for fact in facts},
    )
