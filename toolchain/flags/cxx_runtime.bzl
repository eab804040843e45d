"""The flags that choose the C++ runtime. Each puts ours ahead of any that `linkopts` lead to."""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature", "flag_set", "with_feature_set")
load(":actions.bzl", "LINK", "LINK_PROGRAM", "flags")

visibility(["//toolchain/...", "//tools/..."])

# Without it a link gets the static runtime, whatever the build's is.
DYNAMIC_RUNTIME = "marchkit_dynamic_cxx_runtime"

STATIC_RUNTIME = "marchkit_static_cxx_runtime"

# Off for what will leave Bazel's folders.
BUILD_TREE = "marchkit_build_tree"

# For the C++ runtimes of a program's libraries. toolchain/sysroot/overlay/runtime/process_wide.h explains.
_PROCESS_WIDE = [
    "__cxa_get_globals",
    "__cxa_get_globals_fast",
    "_ZNSt3_V215system_categoryEv",
    "_ZNSt3_V216generic_categoryEv",
    "_ZSt17iostream_categoryv",
]

_WHEN_DYNAMIC = [with_feature_set(features = [DYNAMIC_RUNTIME], not_features = ["fully_static_link"])]

_WHEN_STATIC = [with_feature_set(not_features = [DYNAMIC_RUNTIME]), with_feature_set(features = ["fully_static_link"])]

def _feature(name, when, for_all, for_programs = []):
    return feature(name = name, enabled = True, flag_sets = [
        flag_set(actions = actions, flag_groups = flags(actions, values).flag_groups, with_features = when)
        for actions, values in [(LINK, for_all), (LINK_PROGRAM, for_programs)]
        if values
    ])

def dynamic_runtime_flags(sysroot, runtime):
    """Returns the flags that link a library against a CxxRuntimeInfo."""
    return ["-L" + runtime.folder, "-L" + sysroot.gcc] + runtime.flags

def cxx_runtime_features(sysroot, runtime):
    """Returns the features for a CxxRuntimeInfo."""
    exports = ["-Wl,--export-dynamic-symbol=" + name for name in _PROCESS_WIDE]
    return [_feature(STATIC_RUNTIME, _WHEN_STATIC, ["-L" + sysroot.gcc], ["-lmarchkit_program"] + exports)] + ([
        _feature(DYNAMIC_RUNTIME, _WHEN_DYNAMIC, dynamic_runtime_flags(sysroot, runtime), runtime.program_flags),
        _feature(BUILD_TREE, _WHEN_DYNAMIC, runtime.build_tree_flags),
    ] if runtime.folder else [])

def late_cxx_runtime_features(runtime):
    """Returns those that follow the user's link flags."""
    return [_feature("marchkit_late_cxx_runtime", _WHEN_DYNAMIC, runtime.late_flags)] if runtime.folder else []

def runtime_dependent_features(runtime):
    """Offers or refuses the two features of rules_cc's toolchain that suit only some C++ runtimes.

    Args:
      runtime: A CxxRuntimeInfo.

    Returns:
      Features. The static runtime needs none to be linked statically.
    """
    flag = "--@marchkit//toolchain:cxx_runtime="
    refused = {}
    if runtime.kind != "shared":
        # Each cc_library of a test would be a shared library with a C++ runtime of its own.
        refused["supports_dynamic_linker"] = flag + "shared"
    if runtime.kind != "static":
        refused["static_link_cpp_runtimes"] = flag + "static"

    # A feature cannot fail. But Bazel refuses two that provide the same text, and prints that text.
    messages = {name: "<<The feature %s needs %s>>" % (name, needs) for name, needs in refused.items()}
    return [feature(name = name, provides = [message]) for name, message in messages.items()] + [
        feature(name = "marchkit_refusals", enabled = True, provides = messages.values()),
    ] + ([feature(name = "supports_dynamic_linker")] if runtime.kind == "shared" else [])
