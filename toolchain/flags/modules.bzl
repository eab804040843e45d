"""C++20's modules."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "action_config", "feature", "flag_group", "flag_set", "tool")
load(":actions.bzl", "flags", "with_variable")

visibility("//toolchain/...")

_INTERFACE = [ACTION_NAMES.cpp20_module_compile]

CXX_MODULES = [
    feature(name = "cpp_modules"),
    feature(name = "cpp_module_modmap_file", enabled = True, flag_sets = [with_variable(
        _INTERFACE + [ACTION_NAMES.cpp20_module_codegen, ACTION_NAMES.cpp_compile],
        "cpp_module_modmap_file",
        ["@%{cpp_module_modmap_file}"],
    )]),
    feature(name = "cpp20_module_compile_flags", enabled = True, flag_sets = [
        flags(_INTERFACE, ["-xc++-module"]),
        with_variable(_INTERFACE, "cpp_module_output_file", ["-fmodule-output=%{cpp_module_output_file}"]),
        # Bazel's own features for profiles and coverage leave this step out.
        with_variable(_INTERFACE, "fdo_instrument_path", ["-fprofile-generate=%{fdo_instrument_path}"]),
        flags(_INTERFACE, ["-fprofile-instr-generate", "-fcoverage-mapping"], when = ["llvm_coverage_map_format"]),
    ]),
]

def module_actions(llvm, scanner):
    """Returns the programs for the steps of modules.

    Args:
      llvm: The folder of LLVM's repository.
      scanner: The file of clang-scan-deps, or None in a build without modules.
    """
    return [
        action_config(action_name = name, enabled = True, tools = [tool(path = "bin/clang")])
        for name in _INTERFACE + [ACTION_NAMES.cpp20_module_codegen]
    ] + [action_config(
        action_name = ACTION_NAMES.cpp_module_deps_scanning,
        enabled = True,
        tools = [tool(tool = scanner) if scanner else tool(path = "needs--experimental_cpp_modules")],
        flag_sets = [flag_set(flag_groups = [flag_group(
            # It would not know every extension that an interface may have.
            flags = ["-format=p1689", "-o", "%{output_file}", "--", llvm + "/bin/clang", "-xc++"],
        )])],
    )]
