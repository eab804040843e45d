"""Builds part of a dependency graph for a CPU of its own."""

load(":choice.bzl", "CHOICE_OPTION", "with_choice")
load(":find_cpus.bzl", "architecture_of")
load(":names.bzl", "squash")
load(":table.bzl", "CPUS")

visibility("//...")

_PLATFORMS = "//command_line_option:platforms"

# What Bazel builds for when it is given no platform.
_HOST_PLATFORMS = [Label("@bazel_tools//tools:host_platform"), Label("@platforms//host")]

def _table_platform(cpu):
    return Label("//toolchain/platforms:" + cpu)

def _own_platform(cpu):
    return Label("@marchkit_cpus//platforms:" + cpu)

def _is_users(platform):
    """Returns whether a platform may say more than a CPU's own does."""
    is_host = platform in _HOST_PLATFORMS or platform.repo_name == "local_config_platform"
    return not is_host and platform not in [_table_platform(platform.name), _own_platform(platform.name)]

def _route(cpu, attr, platforms):
    """Returns the platform that builds for a CPU, and the choice to make on it, if any.

    Wherever nothing is lost by it, that is a platform of the table's, so that builds for one CPU share their files.
    """
    if not hasattr(attr, "platform_architecture"):
        return _table_platform(cpu), None
    architecture = architecture_of(cpu)
    for platform in platforms[:1]:
        if _is_users(platform) and attr.platform_architecture == architecture.name:
            return platform, cpu
        if platform == _own_platform(platform.name) and squash(platform.name) == squash(cpu):
            return platform, None

    # The label of a misspelt CPU's platform would fail before the rule could explain.
    return (_table_platform(cpu), None) if cpu in CPUS else (_table_platform(architecture.baseline), cpu)

def transition_to(cpus, options = [], values = lambda _settings, _attr: {}):
    """Makes a transition that chooses the CPU. Every such transition in marchkit comes from here.

    A rule with CPUS_ATTRS keeps a platform of the user's, if that is for Linux on the CPU's architecture.

    Args:
      cpus: A function of the rule's attributes. It returns a CPU's name, or a list of names for a
        configuration each. With an empty result the CPU stays as it is.
      options: Further options that the transition sets.
      values: A function of the settings and the attributes, which returns a dict of those options.

    Returns:
      The transition.
    """

    def implementation(settings, attr):
        def configuration(cpu):
            platforms, flags = settings[_PLATFORMS], settings[CHOICE_OPTION]
            if cpu:
                platform, choice = _route(cpu, attr, platforms)
                platforms, flags = [platform], with_choice(flags, choice, platform)
            return values(settings, attr) | {CHOICE_OPTION: flags, _PLATFORMS: [str(each) for each in platforms]}

        wanted = cpus(attr)
        if wanted and type(wanted) == "list":
            return {cpu: configuration(cpu) for cpu in wanted}
        return configuration(wanted)

    touched = [CHOICE_OPTION, _PLATFORMS] + options
    return transition(implementation = implementation, inputs = touched, outputs = touched)

# For a rule with the attribute `cpu`.
cpu_transition = transition_to(lambda attr: attr.cpu)

def _built_for_cpu_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = out, target_file = ctx.file.target, is_executable = True)
    return [DefaultInfo(executable = out)]

built_for_cpu = rule(
    doc = "A program or shared library, built for `cpu` whatever the configuration's CPU is.",
    implementation = _built_for_cpu_impl,
    attrs = {
        "cpu": attr.string(mandatory = True, values = CPUS.keys() + ["native"]),
        "target": attr.label(mandatory = True, allow_single_file = True, cfg = cpu_transition),
    },
    executable = True,
)
