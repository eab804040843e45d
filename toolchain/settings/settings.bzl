"""The values of the toolchain's flags, checked, cleaned and in a form that a config_setting can match."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("//toolchain/cpu:names.bzl", "squash")
load("//toolchain/cpu:table.bzl", "CPUS", "find_cpu")
load("//toolchain/gpu:table.bzl", "gpus_of")
load("//toolchain/sysroot:offered.bzl", "OFFERED_GLIBCS", "TOOL_GLIBCS")

visibility(["//toolchain/...", "//tools/emulate"])

def _tune(text):
    if squash(text) in ["", "generic", "native"]:
        return squash(text)
    cpu = find_cpu(text)
    if not cpu:
        fail(
            "--@marchkit//toolchain:tune=%r names no CPU. Use generic, native or one of: %s." % (text, ", ".join(CPUS)),
        )

    # Clang has no tuning for a level.
    return cpu if CPUS[cpu].vendor else "generic"

def _glibc(flag, text, offered, system):
    for glibc in offered:
        if squash(text).removeprefix("glibc") == squash(glibc):
            return glibc
    fail("--@marchkit//toolchain:%s=%r is not offered. Use the newest of these that your oldest %s has: %s." % (
        flag,
        text,
        system,
        ", ".join(offered),
    ))

def _cxx_runtime(text):
    if squash(text) not in ["shared", "static", "system"]:
        fail("--@marchkit//toolchain:cxx_runtime=%r is not offered. Use static, system or shared." % text)
    return squash(text)

def is_tool(ctx):
    """Returns whether a rule builds for a program that runs during the build."""

    # Starlark flags carry over to those, and Bazel 7 tells a rule of them only by its output folder.
    return "-exec" in ctx.bin_dir.path

def _setting(clean, for_tools):
    def implementation(ctx):
        value = for_tools if is_tool(ctx) else clean(ctx.attr.flag[BuildSettingInfo].value)
        return [config_common.FeatureFlagInfo(value = value)]

    return rule(implementation = implementation, attrs = {"flag": attr.label(providers = [BuildSettingInfo])})

def _glibc_setting_impl(ctx):
    for_tools = _glibc("tool_glibc", ctx.attr.tool_flag[BuildSettingInfo].value, TOOL_GLIBCS, "build machine")
    for_outputs = _glibc("glibc", ctx.attr.flag[BuildSettingInfo].value, OFFERED_GLIBCS, "system")
    return [config_common.FeatureFlagInfo(value = for_tools if is_tool(ctx) else for_outputs)]

glibc_setting = rule(
    implementation = _glibc_setting_impl,
    attrs = {name: attr.label(providers = [BuildSettingInfo]) for name in ["flag", "tool_flag"]},
)

cxx11_abi_setting = _setting(lambda on: "1" if on else "0", for_tools = "1")
cxx_runtime_setting = _setting(_cxx_runtime, for_tools = "static")
polyfills_setting = _setting(lambda on: "1" if on else "0", for_tools = "0")
tune_setting = _setting(_tune, for_tools = "")

# One language's GPUs, joined by commas, and whether it has any.
cuda_gpus_setting = _setting(lambda typed: ",".join(gpus_of("cuda", typed)), for_tools = "")
hip_gpus_setting = _setting(lambda typed: ",".join(gpus_of("hip", typed)), for_tools = "")
has_cuda_setting = _setting(lambda typed: "1" if gpus_of("cuda", typed) else "0", for_tools = "0")
has_hip_setting = _setting(lambda typed: "1" if gpus_of("hip", typed) else "0", for_tools = "0")
