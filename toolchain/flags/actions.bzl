"""The groups of actions that flags apply to, and a short way to attach flags to them."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "flag_group", "flag_set")

COMPILE_CXX = [
    ACTION_NAMES.cpp_compile,
    ACTION_NAMES.cpp_header_parsing,
    ACTION_NAMES.cpp_module_codegen,
    ACTION_NAMES.cpp_module_compile,
    ACTION_NAMES.linkstamp_compile,
]

# Actions that run the preprocessor.
PREPROCESS = COMPILE_CXX + [ACTION_NAMES.c_compile, ACTION_NAMES.preprocess_assemble]

COMPILE = PREPROCESS + [ACTION_NAMES.assemble]

LINK_PROGRAM = [ACTION_NAMES.cpp_link_executable]

LINK_LIBRARY = [ACTION_NAMES.cpp_link_dynamic_library, ACTION_NAMES.cpp_link_nodeps_dynamic_library]

LINK = LINK_PROGRAM + LINK_LIBRARY

def flags(actions, values):
    """Returns a flag set that gives literal flags to actions."""
    return flag_set(actions = actions, flag_groups = [flag_group(flags = [value.replace("%", "%%") for value in values])])
