"""Features without flags, by which the toolchain tells Bazel how to drive it."""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature")

visibility("//toolchain/...")

CAPABILITIES = [
    feature(name = name, enabled = True)
    for name in [
        "archive_param_file",
        "gcc_quoting_for_param_files",
        # One object file serves programs and shared libraries.
        "prefer_pic_for_opt_binaries",
        "supports_pic",
        "supports_start_end_lib",
    ]
] + [
    feature(name = name)
    for name in [
        "compiler_param_file",
        "no_dotd_file",
        "no_use_lto_indexing_bitcode_file",
        "skip_virtual_includes",
        "use_lto_native_object_directory",
    ]
]
