"""Reads the `cpus` of a macro, and of the rule behind it.

A macro knows only the architectures of a project's own CPUs, or every project would have to fetch @marchkit_cpus. It
lets through any name that could be one, and its rule has the last word.
"""

load("@marchkit_choices//:choices.bzl", "OWN_ARCHITECTURES")
load(":architectures.bzl", "ARCHITECTURES")
load(":host.bzl", "HOST")
load(":names.bzl", "squash")
load(":own.bzl", "OwnCpusInfo")
load(":own_names.bzl", "own_name", "own_name_problem")
load(":table.bzl", "CPUS", "find_cpu")
load(":target_cpu.bzl", "table_cpu_info")

visibility("//...")

def _refuse(label, cpu, own = []):
    fail((
        "%s: %r in `cpus` names no CPU. Use any of: %s. " +
        "Or define it, with marchkit.cpu() in MODULE.bazel or marchkit_repositories(cpus) in WORKSPACE."
    ) % (label, cpu, ", ".join(CPUS.keys() + own)))

def find_cpus(label, cpus):
    """Checks the `cpus` of a macro.

    Args:
      label: The target, for messages.
      cpus: Names, as someone typed them.

    Returns:
      Their names, each once. One that is not a key of CPUS stands for a CPU of the project's own.
    """
    if type(cpus) not in ["list", "tuple"]:
        fail("%s: `cpus` must be a list of names, without select()." % label)
    for cpu in cpus:
        if not find_cpu(cpu) and own_name_problem(cpu):
            _refuse(label, cpu)
    names = [find_cpu(cpu) or own_name(cpu) for cpu in cpus]
    return {squash(name): name for name in names}.values()

def architecture_of(cpu):
    """Returns the architecture of a name from find_cpus."""
    return CPUS[cpu].architecture if cpu in CPUS else ARCHITECTURES[OWN_ARCHITECTURES.get(squash(cpu), HOST.name)]

# For a rule that builds for the names from find_cpus.
CPUS_ATTRS = {
    "own_cpus": attr.label(providers = [OwnCpusInfo]),
    "platform_architecture": attr.string(doc = "With this, transition.bzl keeps a platform of the user's."),
}

def own_cpus_for(cpus):
    """Returns the label of the project's own CPUs if these names need it, and otherwise None."""
    return Label("@marchkit_cpus//:cpus") if any([cpu not in CPUS for cpu in cpus]) else None

def cpus_attributes(cpus):
    """Returns the values of CPUS_ATTRS for the names from find_cpus."""
    architectures = {architecture_of(cpu).name: None for cpu in cpus}
    return {
        "own_cpus": own_cpus_for(cpus),
        "platform_architecture": select({
            Label("//toolchain/cpu/internal:linux_" + name): name
            for name in architectures
        } | {"//conditions:default": ""}),
    }

def known_cpu(ctx, cpu):
    """Returns the CpuInfo for a name from find_cpus, or None. The rule has the attribute `own_cpus`."""
    return table_cpu_info(cpu) if cpu in CPUS else ctx.attr.own_cpus[OwnCpusInfo].cpus.get(squash(cpu))

def check_cpu(ctx, cpu, built_for):
    """Fails unless a transition arrived at the CPU that a name stands for.

    Args:
      ctx: The context of a rule with CPUS_ATTRS.
      cpu: A name from find_cpus.
      built_for: The name of the CPU in the configuration that was made for it.
    """
    wanted = known_cpu(ctx, cpu)
    if not wanted:
        _refuse(ctx.label, cpu, [own.cpu for own in ctx.attr.own_cpus[OwnCpusInfo].cpus.values()])
    if wanted.cpu != built_for:
        fail((
            "%s: what is meant for %s would be built for %s, because the platform's `flags` or its mapping " +
            "replace --objccopt, which carries the choice. Give --objccopt in .bazelrc instead."
        ) % (ctx.label, cpu, built_for))
