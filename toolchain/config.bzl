"""The toolchain's configuration: its programs, and its flags in command-line order.

Bazel adds the features that any GCC-like linker needs, such as the flags for the libraries to link.
"""

load("@marchkit_choices//:choices.bzl", "CHOICES")
load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "action_config", "artifact_name_pattern", "tool", "tool_path")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/toolchains:cc_toolchain_config_info.bzl", "CcToolchainConfigInfo")
load("//toolchain/cpu:parts.bzl", "offered_for")
load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")
load("//toolchain/flags:capabilities.bzl", "CAPABILITIES")
load("//toolchain/flags:checks.bzl", "CHECKS", "check_actions")
load(
    "//toolchain/flags:code.bzl",
    "DEBUG_FORMAT",
    "DEFAULTS",
    "HARDENING",
    "LANGUAGE",
    "MODES",
    "REPRODUCIBLE",
    "STRICT_WARNINGS",
    "STRIP",
)
load("//toolchain/flags:commands.bzl", "COPTS_AND_FILES", "SEARCH_PATHS")
load(
    "//toolchain/flags:cxx_runtime.bzl",
    "cxx_runtime_features",
    "late_cxx_runtime_features",
    "runtime_dependent_features",
)
load("//toolchain/flags:guard.bzl", "guard_features")
load("//toolchain/flags:layering.bzl", "LAYERING")
load(
    "//toolchain/flags:link.bzl",
    "FULLY_STATIC",
    "RUNTIME_LIBRARIES",
    "SET_SONAME",
    "USER_ARCHIVER_FLAGS",
    "USER_LINK_FLAGS",
    "linker_feature",
)
load("//toolchain/flags:lto.bzl", "FISSION", "PROFILE_USE", "THIN_LTO")
load("//toolchain/flags:make_variable.bzl", "cc_flags_feature")
load("//toolchain/flags:modules.bzl", "CXX_MODULES", "module_actions")
load("//toolchain/flags:own.bzl", "check_names", "own_features", "with_defaults")
load("//toolchain/flags:polyfills.bzl", "polyfills_feature")
load("//toolchain/flags:sanitizers.bzl", "SANITIZERS", "sanitizer_features")
load("//toolchain/flags:target.bzl", "target_feature")
load("//toolchain/runtime/cxx:info.bzl", "CxxRuntimeInfo")
load("//toolchain/settings:settings.bzl", "is_tool")
load("//toolchain/sysroot:info.bzl", "SysrootInfo")

visibility("private")

_TOOLS = {
    "ar": "llvm-ar",
    "cpp": "clang",
    "dwp": "llvm-dwp",
    "gcc": "clang",
    "ld": "ld.lld",
    "llvm-cov": "llvm-cov",
    "llvm-profdata": "llvm-profdata",
    "nm": "llvm-nm",
    "objcopy": "llvm-objcopy",
    "objdump": "llvm-objdump",
    "strip": "llvm-strip",
}

# Actions that other rules ask the toolchain for.
_TOOL_ACTIONS = {
    ACTION_NAMES.llvm_cov: "bin/llvm-cov",
    ACTION_NAMES.objcopy_embed_data: "bin/llvm-objcopy",
    "llvm-profdata": "bin/llvm-profdata",
}

def _refuse_missing_runtimes(ctx, architecture, features):
    names = ctx.features + [on.name for on in features if on.enabled and on.name not in ctx.disabled_features]
    wanted = ["--features=" + name for name in names if name in SANITIZERS]
    wanted += ["Coverage"] if ctx.configuration.coverage_enabled else []
    if wanted and not ctx.attr.has_runtimes:
        fail("{} needs run-time libraries for {}, which your LLVM lacks. Use one that has compiler-rt for it.".format(
            wanted[0],
            architecture.title,
        ))
    is_system = ctx.attr._cxx_runtime_kind[config_common.FeatureFlagInfo].value == "system"
    if is_system and "system_runtime" not in architecture.parts:
        fail("{} needs a run-time library that marchkit has only for {}. Choose such a CPU for that build.".format(
            "cxx_runtime=system",
            offered_for("system_runtime"),
        ))

def _features(ctx, sysroot):
    """Lists the features. Bazel puts their flags on a command line in this order."""
    cxx11_abi = ctx.attr._cxx11_abi[config_common.FeatureFlagInfo].value == "1"
    runtime = ctx.attr._cxx_runtime[CxxRuntimeInfo]
    features = CAPABILITIES + DEFAULTS + runtime_dependent_features(runtime) + SEARCH_PATHS
    features.append(target_feature(sysroot, ctx.attr._cpu[CpuInfo].flags, cxx11_abi))
    features += [LANGUAGE, HARDENING, REPRODUCIBLE, DEBUG_FORMAT, STRIP]
    features += sanitizer_features(ctx.files._find_symbolizer) + MODES + [FISSION, THIN_LTO] + PROFILE_USE
    features += LAYERING + CXX_MODULES + guard_features(ctx.files._program_guard, ctx.files._library_guard)
    features += [STRICT_WARNINGS, linker_feature(sysroot), SET_SONAME, USER_ARCHIVER_FLAGS]
    features += cxx_runtime_features(sysroot, runtime)

    # Like --copt and --features, a project's defaults leave the tools that run during the build alone.
    defaults = {key: [] for key in CHOICES["defaults"]} if is_tool(ctx) else CHOICES["defaults"]
    features += own_features(defaults, CHOICES["features"]) + CHECKS
    features += [USER_LINK_FLAGS] + late_cxx_runtime_features(runtime)
    if ctx.attr._polyfills[config_common.FeatureFlagInfo].value == "1":
        features.append(polyfills_feature(sysroot))
    features += [RUNTIME_LIBRARIES, FULLY_STATIC] + COPTS_AND_FILES
    check_names(features, defaults, CHOICES["features"])
    return with_defaults(features, defaults["features"]) + [cc_flags_feature(features)]

def _actions(ctx):
    return check_actions(ctx.file.symbol_check) + module_actions(ctx.label.workspace_root, ctx.file.scanner) + [
        action_config(action_name = name, enabled = True, tools = [tool(path = path)])
        for name, path in _TOOL_ACTIONS.items()
    ]

def _toolchain_config_impl(ctx):
    sysroot = ctx.attr._sysroot[SysrootInfo]
    features = _features(ctx, sysroot)
    _refuse_missing_runtimes(ctx, sysroot.system.architecture, features)
    tools = _TOOLS | {"gcov": ctx.attr.gcov}
    return [cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "marchkit",
        compiler = "clang",
        target_cpu = sysroot.system.architecture.bazel_cpu,
        target_libc = "%s-%s" % (sysroot.system.libc, sysroot.system.glibc),
        abi_version = "clang",
        abi_libc_version = sysroot.system.glibc,
        target_system_name = sysroot.system.triple,
        builtin_sysroot = sysroot.root,
        cxx_builtin_include_directories = [
            "%workspace%/" + sysroot.gcc + "/include",
            "%crosstool_top%/" + ctx.attr.resources + "/include",
            "%sysroot%/polyfills/include",
            "%sysroot%/usr/include",
            "%sysroot%/usr/local/include",
        ],
        tool_paths = [tool_path(name = name, path = "bin/" + program) for name, program in tools.items()],
        action_configs = _actions(ctx),
        features = features,
        # Bazel has known this kind of file for as long as it has known modules.
        artifact_name_patterns = [
            artifact_name_pattern(category_name = "cpp_module", prefix = "", extension = ".pcm"),
        ] if ctx.file.scanner else [],
    )]

toolchain_config = rule(
    implementation = _toolchain_config_impl,
    attrs = {
        "gcov": attr.string(mandatory = True),
        "has_runtimes": attr.bool(mandatory = True, doc = "Whether the LLVM has compiler-rt for the architecture."),
        "resources": attr.string(mandatory = True),
        "scanner": attr.label(allow_single_file = True),
        "symbol_check": attr.label(mandatory = True, allow_single_file = True),
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
        "_cxx11_abi": attr.label(default = "//toolchain/settings:cxx11_abi"),
        "_cxx_runtime": attr.label(default = "//toolchain/runtime/cxx"),
        "_cxx_runtime_kind": attr.label(default = "//toolchain/settings:cxx_runtime"),
        "_find_symbolizer": attr.label(default = "//toolchain/runtime:find_symbolizer"),
        "_library_guard": attr.label(default = "//toolchain/runtime:guard_for_library"),
        "_polyfills": attr.label(default = "//toolchain/settings:polyfills"),
        "_program_guard": attr.label(default = "//toolchain/runtime:guard_for_program"),
        "_sysroot": attr.label(default = "//toolchain/sysroot"),
    },
    provides = [CcToolchainConfigInfo],
)
