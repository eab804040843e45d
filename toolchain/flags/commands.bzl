"""The flags that name a compile's files and folders.

Bazel has features of these names, but they leave out the steps of C++20's modules.
"""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature")
load(":actions.bzl", "COMPILE", "LINK", "LTO_BACKEND", "PREPROCESS", "for_each", "with_variable", "without")

visibility("//toolchain/...")

def _feature(name, *flag_sets):
    return feature(name = name, enabled = True, flag_sets = list(flag_sets))

_PARSE = [ACTION_NAMES.cpp_header_parsing]

SEARCH_PATHS = [
    _feature("dependency_file", with_variable(COMPILE, "dependency_file", ["-MD", "-MF", "%{dependency_file}"])),
    _feature("random_seed", with_variable(
        without(PREPROCESS, [ACTION_NAMES.linkstamp_compile, ACTION_NAMES.preprocess_assemble]),
        "output_file",
        ["-frandom-seed=%{output_file}"],
    )),
    _feature("pic", with_variable(COMPILE, "pic", ["-fPIC"])),
    _feature("preprocessor_defines", for_each(PREPROCESS, "preprocessor_defines", ["-D%{preprocessor_defines}"])),
    _feature("includes", for_each(PREPROCESS, "includes", ["-include", "%{includes}"])),
    _feature(
        "include_paths",
        for_each(PREPROCESS, "quote_include_paths", ["-iquote", "%{quote_include_paths}"]),
        for_each(PREPROCESS, "include_paths", ["-I%{include_paths}"]),
        for_each(PREPROCESS, "system_include_paths", ["-isystem", "%{system_include_paths}"]),
    ),
    # With it Bazel lists other repositories' folders here, and not above.
    feature(
        name = "external_include_paths",
        flag_sets = [for_each(PREPROCESS, "external_include_paths", ["-isystem", "%{external_include_paths}"])],
    ),
]

# These come last.
COPTS_AND_FILES = [
    _feature("user_compile_flags", for_each(COMPILE + LTO_BACKEND, "user_compile_flags", ["%{user_compile_flags}"])),
    _feature("sysroot", with_variable(PREPROCESS + LTO_BACKEND + LINK, "sysroot", ["--sysroot=%{sysroot}"])),
    _feature(
        "compiler_input_flags",
        with_variable(without(COMPILE, _PARSE), "source_file", ["-c", "%{source_file}"]),
        with_variable(_PARSE, "source_file", ["%{source_file}"]),
    ),
    _feature(
        "compiler_output_flags",
        with_variable(COMPILE, "output_assembly_file", ["-S"]),
        with_variable(COMPILE, "output_preprocess_file", ["-E"]),
        with_variable(COMPILE, "output_file", ["-o", "%{output_file}"]),
    ),
]
