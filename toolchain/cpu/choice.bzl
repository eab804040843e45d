"""Chooses a CPU without changing the platform, which may have constraints and properties of the user's.

transition.bzl writes the choice as an entry of --features. Bazel clears that option for the tools that run during
the build. A flag of our own would carry over to them, and each would be built again for each CPU.
"""

load(":names.bzl", "squash")
load(":own.bzl", "OwnCpusInfo")
load(":table.bzl", "find_cpu")
load(":target_cpu.bzl", "table_cpu_info")

visibility("//toolchain/cpu/...")

_PREFIX = "marchkit_cpu="

def with_choice(features, cpu, platform):
    """Returns --features with the choice of `cpu` in place of any earlier one, or with none if `cpu` is None."""
    choice = ["%s%s on %s" % (_PREFIX, squash(cpu), platform)] if cpu else []
    return choice + [feature for feature in features if not feature.startswith(_PREFIX)]

def _choice(ctx):
    """Returns the chosen CPU's squashed name, or None. A choice lapses when a user's transition sets the platform."""
    suffix = " on %s" % ctx.fragments.platform.platform
    for feature in ctx.features:
        if feature.startswith(_PREFIX) and feature.endswith(suffix):
            return feature[len(_PREFIX):-len(suffix)]
    return None

def _choice_is_own_impl(ctx):
    name = _choice(ctx)
    return [config_common.FeatureFlagInfo(value = str(name != None and not find_cpu(name)))]

choice_is_own = rule(
    doc = "Whether the choice is outside the table, in a form that a config_setting can match.",
    implementation = _choice_is_own_impl,
    fragments = ["platform"],
)

def _chosen_cpu_impl(ctx):
    name = _choice(ctx)
    if ctx.attr.own_cpus:
        # The rule that made the choice refuses an unknown name, since it can say whose `cpus` has it.
        own = ctx.attr.own_cpus[OwnCpusInfo].cpus
        return [own[name]] if name in own else []
    return [table_cpu_info(find_cpu(name))] if name else []

chosen_cpu = rule(
    doc = "The CpuInfo of the choice, or no provider where the platform decides.",
    implementation = _chosen_cpu_impl,
    attrs = {"own_cpus": attr.label(providers = [OwnCpusInfo])},
    fragments = ["platform"],
)
