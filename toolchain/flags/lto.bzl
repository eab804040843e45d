"""ThinLTO, in the three steps that Bazel runs, and what has to work with it."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature")
load(":actions.bzl", "COMPILE", "LINK", "LTO_BACKEND", "LTO_INDEX", "TO_OBJECT", "flags", "with_variable")

visibility("//toolchain/...")

# Bazel expects machine code of a module's interface.
_TO_BITCODE = [ACTION_NAMES.c_compile, ACTION_NAMES.cpp_compile]

THIN_LTO = feature(
    name = "thin_lto",
    flag_sets = [
        flags(_TO_BITCODE + LINK, ["-flto=thin"]),
        flags([ACTION_NAMES.linkstamp_compile], ["-DBUILD_LTO_TYPE=thin"]),
        with_variable(_TO_BITCODE, "lto_indexing_bitcode_file", ["-fthin-link-bitcode=%{lto_indexing_bitcode_file}"]),
        with_variable(LTO_INDEX, "thinlto_indexing_param_file", [
            "-Wl,--thinlto-index-only=%{thinlto_indexing_param_file}",
            "-Wl,--thinlto-emit-imports-files",
            "-Wl,--thinlto-prefix-replace=%{thinlto_prefix_replace}",
        ]),
        with_variable(
            LTO_INDEX,
            "thinlto_object_suffix_replace",
            ["-Wl,--thinlto-object-suffix-replace=%{thinlto_object_suffix_replace}"],
        ),
        with_variable(LTO_INDEX, "thinlto_merged_object_file", ["-Wl,--lto-obj-path=%{thinlto_merged_object_file}"]),
        with_variable(LTO_BACKEND, "thinlto_index", [
            # Bazel passes the target's `copts` here too, those for the preprocessor included.
            "-Qunused-arguments",
            "-fthinlto-index=%{thinlto_index}",
            "-o",
            "%{thinlto_output_object_file}",
            "-c",
            "-xir",
            "%{thinlto_input_bitcode_file}",
        ]),
    ],
)

# Bazel's own version leaves out ThinLTO's last step, which is the one that writes the .dwo.
FISSION = feature(
    name = "per_object_debug_info",
    enabled = True,
    flag_sets = [
        # gdb 13 crashes on a .dwp of DWARF 5.
        with_variable(COMPILE + LTO_BACKEND, "is_using_fission", ["-gdwarf-4"]),
        with_variable(COMPILE + LTO_BACKEND, "per_object_debug_info_file", ["-gsplit-dwarf"]),
    ],
)

# Bazel's own versions add a flag that only GCC knows.
PROFILE_USE = [
    feature(
        name = name,
        provides = [kind],
        flag_sets = [with_variable(actions, "fdo_profile_path", [flag + "=%{fdo_profile_path}"])],
    )
    for name, kind, actions, flag in [
        ("autofdo", "profile", TO_OBJECT, "-fprofile-sample-use"),
        ("cs_fdo_optimize", "csprofile", LTO_BACKEND, "-fprofile-use"),
        ("fdo_optimize", "profile", TO_OBJECT, "-fprofile-use"),
    ]
]
