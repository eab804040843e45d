"""Works out the architecture flags of a configuration."""

load(":architectures.bzl", "ARCHITECTURES")
load(":cpu_flags.bzl", "vector_length_problem")
load(":host.bzl", "HOST")
load(":table.bzl", "CPUS", "find_cpu")

# Not part of the public interface: the repositories that marchkit generates load it.
visibility("public")

CpuInfo = provider(
    doc = "A CPU to build for.",
    fields = {
        "architecture": "A value of ARCHITECTURES.",
        "cpu": "Its name in the CPU table or among the project's own, or `custom`.",
        "features": "The features that its code requires.",
        "flags": "Clang's flags for it, never with `native` in them.",
    },
)

def table_cpu_info(name):
    """Returns the CpuInfo for a key of CPUS."""
    cpu = CPUS[name]
    flags = [cpu.architecture.cpu_flag + (cpu.clang or name)]
    return CpuInfo(architecture = cpu.architecture, cpu = name, features = cpu.features, flags = flags)

table_cpu = rule(implementation = lambda ctx: [table_cpu_info(ctx.attr.cpu)], attrs = {"cpu": attr.string()})

def _cpu_info_impl(ctx):
    return [CpuInfo(
        architecture = ARCHITECTURES[ctx.attr.architecture],
        cpu = ctx.attr.cpu,
        features = ctx.attr.required_features,
        flags = ctx.attr.flags,
    )]

cpu_info = rule(
    implementation = _cpu_info_impl,
    attrs = {
        "architecture": attr.string(mandatory = True),
        "cpu": attr.string(),
        "flags": attr.string_list(),
        "required_features": attr.string_list(),
    },
)

def refuse_global_flag(place, flag):
    """Fails if a flag for every target would choose the CPU.

    Args:
      place: The flag and where it was given, for the message.
      flag: The flag.
    """
    if vector_length_problem(flag):
        fail("%s: %s" % (place, vector_length_problem(flag)))
    key, _, value = flag.partition("=")
    cpu = "native" if value == "native" else find_cpu(value)
    if flag == "-mtune=native":
        fix = "--@marchkit//toolchain:tune=native"
    elif key in ["-march", "-mcpu"] and cpu:
        fix = "--config={0}, which is --platforms=@marchkit//toolchain/platforms:{0}".format(cpu)
    elif key in ["-march", "-mcpu"] or any([flag in row.switches for row in ARCHITECTURES.values()]):
        fix = ("a CPU's platform, or a CPU of your own, or put the flag in MARCHKIT_BUILD_ARCH_FLAGS, " +
               "which --platforms=@marchkit//toolchain/platforms:env reads")
    else:
        return
    fail("%s would bypass marchkit's CPU settings and checks. Instead use %s." % (place, fix))

# What --cpu is when Bazel has set it, after the host or the platform.
_NO_CHOICE = [name for row in ARCHITECTURES.values() for name in [row.bazel_cpu, row.baseline]]

def _target_cpu_impl(ctx):
    # No toolchain heeds Bazel's own --cpu any more.
    legacy_cpu = find_cpu(ctx.var["TARGET_CPU"])
    if legacy_cpu and legacy_cpu not in _NO_CHOICE:
        fail("--cpu={0} has no effect on the code. Instead use --config={0}.".format(legacy_cpu))
    cpp = ctx.fragments.cpp
    for option, values in {"conlyopt": cpp.conlyopts, "copt": cpp.copts, "cxxopt": cpp.cxxopts}.items():
        for value in values:
            refuse_global_flag("--%s=%s" % (option, value), value)

    info = (ctx.attr.chosen if CpuInfo in ctx.attr.chosen else ctx.attr.cpu)[CpuInfo]
    tune = ctx.attr.tune[config_common.FeatureFlagInfo].value
    tuned = HOST if tune == "native" else CPUS[tune].architecture if tune in CPUS else info.architecture
    if tuned.name != info.architecture.name:
        fail("--@marchkit//toolchain:tune=%s is for another architecture than %s. " % (tune, info.cpu) +
             "Drop it, or name a CPU of the same kind.")
    if tune == "native":
        tune = ctx.attr.native_cpu[CpuInfo].flags[0].removeprefix(HOST.cpu_flag).partition("+")[0]
    flags = info.flags + (["-mtune=" + tune] if tune else [])
    return [CpuInfo(architecture = info.architecture, cpu = info.cpu, features = info.features, flags = flags)]

target_cpu = rule(
    doc = "A CPU with the tune flag applied. Fails where a global flag would contradict it.",
    implementation = _target_cpu_impl,
    attrs = {
        "chosen": attr.label(doc = "Where it has a CpuInfo, that stands in for the platform's."),
        "cpu": attr.label(providers = [CpuInfo], doc = "The platform's CPU."),
        "native_cpu": attr.label(providers = [CpuInfo]),
        "tune": attr.label(providers = [config_common.FeatureFlagInfo]),
    },
    fragments = ["cpp"],
)
