"""layering_check: a source may include only the headers of its direct dependencies."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature")
load(":actions.bzl", "flags", "for_each", "with_variable")

visibility("//toolchain/...")

_CHECKED_CXX = [ACTION_NAMES.cpp_compile, ACTION_NAMES.cpp_header_parsing]

_CHECKED = _CHECKED_CXX + [ACTION_NAMES.c_compile]

LAYERING = [
    # Bazel then writes a map for each library, which a target that is checked may depend on.
    feature(name = "module_maps", enabled = True),
    feature(
        name = "use_module_maps",
        flag_sets = [
            with_variable(
                _CHECKED,
                "module_map_file",
                ["-fmodule-name=%{module_name}", "-fmodule-map-file=%{module_map_file}"],
            ),
            # Under C++20 Clang would take the maps for real modules.
            flags(_CHECKED_CXX, ["-Xclang", "-fno-cxx-modules"], unless = ["cpp_modules"]),
        ],
    ),
    feature(
        name = "layering_check",
        implies = ["use_module_maps"],
        flag_sets = [
            with_variable(_CHECKED, "module_map_file", ["-fmodules-strict-decluse", "-Wprivate-header"]),
            for_each(_CHECKED, "dependent_module_map_files", ["-fmodule-map-file=%{dependent_module_map_files}"]),
        ],
    ),
]
