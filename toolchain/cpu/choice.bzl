"""Chooses a CPU without changing the platform, which may have constraints and properties of the user's.

The choice has to travel in an option that Bazel clears for the tools that run during the build. A flag of our own
would carry over to them, and each would be built again for each CPU. Of the options that are cleared and that a rule
can read, users' platforms and transitions replace --copt and --features. So it is a macro in --objccopt, the flags
for Objective-C, which reaches no command of marchkit's toolchain.
"""

load(":names.bzl", "squash")
load(":own.bzl", "OwnCpusInfo")
load(":table.bzl", "find_cpu")
load(":target_cpu.bzl", "table_cpu_info")

visibility("//toolchain/cpu/...")

CHOICE_OPTION = "//command_line_option:objccopt"

_PREFIX = "-DMARCHKIT_CHOICE="

def with_choice(flags, cpu, platform):
    """Returns CHOICE_OPTION's flags with the choice of `cpu` in place of any other, or with none if it is None."""
    choice = ["%s%s,%s" % (_PREFIX, squash(cpu), platform)] if cpu else []
    return choice + [flag for flag in flags if not flag.startswith(_PREFIX)]

def _choice(ctx):
    """Returns the chosen CPU's squashed name, or None. A choice lapses when a user's transition sets the platform."""
    suffix = ",%s" % ctx.fragments.platform.platform
    for flag in ctx.fragments.cpp.objccopts:
        if flag.startswith(_PREFIX) and flag.endswith(suffix):
            return flag[len(_PREFIX):-len(suffix)]
    return None

def _choice_is_own_impl(ctx):
    name = _choice(ctx)
    return [config_common.FeatureFlagInfo(value = str(name != None and not find_cpu(name)))]

choice_is_own = rule(
    doc = "Whether the choice is outside the table, in a form that a config_setting can match.",
    implementation = _choice_is_own_impl,
    fragments = ["cpp", "platform"],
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
    fragments = ["cpp", "platform"],
)
