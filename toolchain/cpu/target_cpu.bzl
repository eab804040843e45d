"""Works out the architecture flags of a configuration."""

load(":features.bzl", "FEATURES")
load(":table.bzl", "ARM_CPUS", "BASELINE", "find_arm_cpu", "find_cpu")

CpuInfo = provider(
    doc = "A CPU to build for.",
    fields = {
        "cpu": "Its name in the CPU table, or `custom`.",
        "features": "The x86-64 features that its code requires; none for Arm.",
        "flags": "Clang's flags for it, never with `native` in them.",
    },
)

def _cpu_info_impl(ctx):
    return [CpuInfo(cpu = ctx.attr.cpu, features = ctx.attr.required_features, flags = ctx.attr.flags)]

cpu_info = rule(
    implementation = _cpu_info_impl,
    attrs = {
        "cpu": attr.string(),
        "flags": attr.string_list(),
        "required_features": attr.string_list(),
    },
)

def _refuse_global_flag(option, flag):
    key, _, value = flag.partition("=")
    cpu = "native" if value == "native" else find_cpu(value) or find_arm_cpu(value)
    if flag == "-mtune=native":
        fix = "--@marchkit//toolchain:tune=native"
    elif key in ["-march", "-mcpu"] and cpu:
        fix = "--config={0}, which is --platforms=@marchkit//toolchain/platforms:{0}".format(cpu)
    elif key in ["-march", "-mcpu"] or (flag.startswith("-m") and flag[2:].removeprefix("no-") in FEATURES):
        fix = "a CPU's --config, or put the flag in MARCHKIT_BUILD_ARCH_FLAGS"
    else:
        return
    fail("--%s=%s would bypass marchkit's CPU settings and checks. Instead use %s." % (option, flag, fix))

def _target_cpu_impl(ctx):
    # Bazel's own --cpu is k8 on every x86-64 host, and no toolchain heeds it any more.
    legacy_cpu = find_cpu(ctx.var["TARGET_CPU"])
    if legacy_cpu not in [None, "k8", BASELINE]:
        fail("--cpu={0} has no effect on the code. Instead use --config={0}.".format(legacy_cpu))
    cpp = ctx.fragments.cpp
    for option, values in {"conlyopt": cpp.conlyopts, "copt": cpp.copts, "cxxopt": cpp.cxxopts}.items():
        for value in values:
            _refuse_global_flag(option, value)

    info = ctx.attr.cpu[CpuInfo]
    tune = ctx.attr.tune[config_common.FeatureFlagInfo].value
    if tune not in ["", "generic"] and (tune in ARM_CPUS) != (info.cpu in ARM_CPUS):
        fail("--@marchkit//toolchain:tune=%s is for another architecture than %s. Drop it, or name a CPU of the same kind." % (tune, info.cpu))
    if tune == "native":
        tune = ctx.attr.native_cpu[CpuInfo].flags[0].removeprefix("-march=")
    return [CpuInfo(cpu = info.cpu, features = info.features, flags = info.flags + (["-mtune=" + tune] if tune else []))]

target_cpu = rule(
    doc = "A CPU with the tune flag applied. Fails where a global flag would contradict it.",
    implementation = _target_cpu_impl,
    attrs = {
        "cpu": attr.label(providers = [CpuInfo]),
        "native_cpu": attr.label(providers = [CpuInfo]),
        "tune": attr.label(providers = [config_common.FeatureFlagInfo]),
    },
    fragments = ["cpp"],
)
