"""The toolchain's configuration: its programs, and its flags in command-line order.

Bazel adds the features that any GCC-like compiler needs, such as the flags for
include paths, defines and the libraries to link.
"""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "tool_path")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/toolchains:cc_toolchain_config_info.bzl", "CcToolchainConfigInfo")
load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")
load("//toolchain/flags:capabilities.bzl", "CAPABILITIES")
load("//toolchain/flags:code.bzl", "HARDENING", "LANGUAGE", "MODES", "REPRODUCIBLE", "STRICT_WARNINGS", "STRIP")
load("//toolchain/flags:guard.bzl", "guard_features")
load("//toolchain/flags:link.bzl", "LINKER", "RUNTIME_LIBRARIES", "USER_LINK_FLAGS")
load("//toolchain/flags:target.bzl", "target_feature")
load("//toolchain/repositories:sysroot.bzl", "TRIPLE")

_TOOLS = {
    "ar": "llvm-ar",
    "cpp": "clang",
    "dwp": "llvm-dwp",
    "gcc": "clang",
    "gcov": "llvm-profdata",
    "ld": "ld.lld",
    "llvm-cov": "llvm-cov",
    "llvm-profdata": "llvm-profdata",
    "nm": "llvm-nm",
    "objcopy": "llvm-objcopy",
    "objdump": "llvm-objdump",
    "strip": "llvm-strip",
}

def _toolchain_config_impl(ctx):
    sysroot = ctx.attr._gcc_marker.label.workspace_root
    gcc = ctx.file._gcc_marker.dirname
    features = CAPABILITIES + [target_feature(gcc, ctx.attr._cpu[CpuInfo].flags), LANGUAGE, HARDENING, REPRODUCIBLE, STRIP] + MODES
    features += guard_features(ctx.files._program_guard, ctx.files._library_guard)
    return [cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "marchkit",
        compiler = "clang",
        target_cpu = "k8",
        target_libc = "glibc",
        target_system_name = TRIPLE,
        builtin_sysroot = sysroot,
        cxx_builtin_include_directories = [
            "%workspace%/" + gcc + "/include",
            "%crosstool_top%/" + ctx.attr.builtin_headers,
            "%sysroot%/usr/include",
        ],
        tool_paths = [tool_path(name = name, path = "bin/" + tool) for name, tool in _TOOLS.items()],
        features = features + [STRICT_WARNINGS, LINKER, USER_LINK_FLAGS, RUNTIME_LIBRARIES],
    )]

toolchain_config = rule(
    implementation = _toolchain_config_impl,
    attrs = {
        "builtin_headers": attr.string(mandatory = True),
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
        "_gcc_marker": attr.label(default = "@marchkit_sysroot//:gcc_marker", allow_single_file = True),
        "_library_guard": attr.label(default = "//toolchain/runtime:guard_for_library"),
        "_program_guard": attr.label(default = "//toolchain/runtime:guard_for_program"),
    },
    provides = [CcToolchainConfigInfo],
)
