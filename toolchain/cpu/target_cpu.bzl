"""Works out the architecture flags of a configuration."""

load(":features.bzl", "FEATURES")
load(":names.bzl", "squash")
load(":table.bzl", "BASELINE", "CPUS", "find_cpu")

CpuInfo = provider(
    doc = "A CPU to build for.",
    fields = {
        "cpu": "Its name in the CPU table, or `custom`.",
        "features": "The features that its code requires.",
        "flags": "Clang's flags for it, never with `native` in them.",
    },
)

_TuneInfo = provider(doc = "The value of //toolchain:tune.", fields = ["text"])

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

def _tune_flag_impl(ctx):
    return [_TuneInfo(text = ctx.build_setting_value)]

tune_flag = rule(implementation = _tune_flag_impl, build_setting = config.string(flag = True))

def _tune_name(ctx):
    text = ctx.attr.flag[_TuneInfo].text

    # Starlark flags carry over to the tools that run during the build, and
    # Bazel 7 tells a rule that it is building one only by its output folder.
    if "-exec" in ctx.bin_dir.path:
        return ""
    if squash(text) in ["", "generic", "native"]:
        return squash(text)
    cpu = find_cpu(text)
    if not cpu:
        fail("--@marchkit//toolchain:tune=%r names no CPU. Use generic, native or one of: %s." % (text, ", ".join(CPUS)))

    # Clang has no tuning for a level.
    return cpu if CPUS[cpu].vendor else "generic"

def _effective_tune_impl(ctx):
    return [config_common.FeatureFlagInfo(value = _tune_name(ctx))]

effective_tune = rule(
    doc = "The tune flag as Clang spells it, in a form that a config_setting can match.",
    implementation = _effective_tune_impl,
    attrs = {"flag": attr.label(providers = [_TuneInfo])},
)

def _refuse_global_flag(option, flag):
    key, _, value = flag.partition("=")
    if flag == "-mtune=native":
        fix = "--@marchkit//toolchain:tune=native"
    elif key == "-march" and (find_cpu(value) or value == "native"):
        fix = "--config={0}, which is --platforms=@marchkit//toolchain/platforms:{0}".format(find_cpu(value) or value)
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
