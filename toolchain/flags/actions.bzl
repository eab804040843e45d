"""The groups of actions that flags apply to, and short ways to attach flags to them."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES", "ACTION_NAME_GROUPS")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "flag_group", "flag_set", "with_feature_set")

visibility("private")

# The steps of C++20's modules.
MODULES = [ACTION_NAMES.cpp_module_deps_scanning, ACTION_NAMES.cpp20_module_compile, ACTION_NAMES.cpp20_module_codegen]

# rules_cc's own groups for compiling hold ThinLTO's last step, which takes no flag for the preprocessor.
COMPILE_CXX = MODULES + [
    ACTION_NAMES.cpp_compile,
    ACTION_NAMES.cpp_header_parsing,
    ACTION_NAMES.cpp_module_codegen,
    ACTION_NAMES.cpp_module_compile,
    ACTION_NAMES.linkstamp_compile,
]

# Actions that make an object file of a target's own source.
TO_OBJECT = [ACTION_NAMES.c_compile, ACTION_NAMES.cpp_compile, ACTION_NAMES.cpp20_module_compile]

# Actions that run the preprocessor.
PREPROCESS = COMPILE_CXX + [ACTION_NAMES.c_compile, ACTION_NAMES.preprocess_assemble]

COMPILE = PREPROCESS + [ACTION_NAMES.assemble]

LTO_BACKEND = [ACTION_NAMES.lto_backend]

# ThinLTO rehearses each link, and has to see the same files. So the groups for linking hold these too.
LTO_INDEX = [
    ACTION_NAMES.lto_index_for_executable,
    ACTION_NAMES.lto_index_for_dynamic_library,
    ACTION_NAMES.lto_index_for_nodeps_dynamic_library,
]

LINK_PROGRAM = ACTION_NAME_GROUPS.cc_link_executable_actions

LINK_LIBRARY = ACTION_NAME_GROUPS.dynamic_library_link_actions

LINK = ACTION_NAME_GROUPS.all_cc_link_actions

def without(actions, others):
    """Returns the actions that are not among the others."""
    return [action for action in actions if action not in others]

def flags(actions, values, when = [], unless = []):
    """Returns a flag set that gives literal flags to actions, when some features are all on and others all off."""
    return flag_set(
        actions = actions,
        flag_groups = [flag_group(flags = [value.replace("%", "%%") for value in values])] if values else [],
        with_features = [with_feature_set(features = when, not_features = unless)] if when or unless else [],
    )

def with_variable(actions, variable, values):
    """Returns a flag set whose flags, which may hold %{variables}, apply where Bazel sets `variable`."""
    return flag_set(actions = actions, flag_groups = [flag_group(flags = values, expand_if_available = variable)])

def for_each(actions, variable, values):
    """Returns a flag set that repeats its flags for each item of a list that Bazel may set."""
    return flag_set(
        actions = actions,
        flag_groups = [flag_group(flags = values, iterate_over = variable, expand_if_available = variable)],
    )
