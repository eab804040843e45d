"""Features of rules_cc's toolchain that check the code or report on it. Each is off until it is asked for."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "action_config", "feature", "tool")
load(":actions.bzl", "COMPILE", "LINK", "LTO_INDEX", "TO_OBJECT", "flags", "with_variable", "without")

visibility("//toolchain/...")

_PARSE = [ACTION_NAMES.cpp_header_parsing]

CHECKS = [
    feature(
        name = "treat_warnings_as_errors",
        flag_sets = [flags(TO_OBJECT, ["-Werror"]), flags(LINK, ["-Wl,--fatal-warnings"])],
    ),
    feature(name = "serialized_diagnostics_file", flag_sets = [with_variable(
        COMPILE,
        "serialized_diagnostics_file",
        ["--serialize-diagnostics", "%{serialized_diagnostics_file}"],
    )]),
    feature(
        name = "generate_linkmap",
        flag_sets = [with_variable(without(LINK, LTO_INDEX), "output_execpath", ["-Wl,-Map=%{output_execpath}.map"])],
    ),
    feature(name = "parse_headers", flag_sets = [
        flags(_PARSE, ["-xc++-header"], unless = ["parse_headers_as_c"]),
        # The flags for C++ are on this command line too.
        flags(_PARSE, ["-xc-header", "-std=gnu17"], when = ["parse_headers_as_c"]),
        # Bazel wants an output, and -fsyntax-only writes none. So it gets the list of included headers.
        with_variable(_PARSE, "output_file", [
            "-fsyntax-only",
            "-Xclang",
            "-header-include-file",
            "-Xclang",
            "%{output_file}",
        ]),
    ]),
    feature(name = "parse_headers_as_c"),
    # cc_static_library asks for it.
    feature(name = "symbol_check", implies = [ACTION_NAMES.validate_static_library]),
]

def check_actions(symbol_check):
    """Returns the programs of the checks.

    Args:
      symbol_check: The file of the program that fails on an archive with duplicate symbols.
    """
    return [
        action_config(action_name = _PARSE[0], enabled = True, tools = [tool(path = "bin/clang")]),
        action_config(action_name = ACTION_NAMES.validate_static_library, tools = [tool(tool = symbol_check)]),
    ]
