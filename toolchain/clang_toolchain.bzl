"""Gives each kind of action the toolchain's files that it reads, and no others."""

load("@rules_cc//cc/toolchains:cc_toolchain.bzl", "cc_toolchain")
load(":config.bzl", "toolchain_config")

def clang_toolchain(name, builtin_headers):
    """Defines the cc_toolchain, in the root package of the LLVM repository.

    Args:
      name: The cc_toolchain's name.
      builtin_headers: The folder of Clang's own headers.
    """
    files = {
        "ar_files": ["bin/llvm-ar"],
        "compiler_files": ["bin/clang", Label("@marchkit_sysroot//:headers")] + native.glob([builtin_headers + "/**"]),
        "coverage_files": ["bin/llvm-cov", "bin/llvm-profdata"],
        "dwp_files": ["bin/llvm-dwp"],
        "linker_files": [
            "bin/clang",
            "bin/ld.lld",
            Label("@marchkit_sysroot//:link_files"),
            Label("//toolchain/runtime:guard_for_library"),
            Label("//toolchain/runtime:guard_for_program"),
        ],
        "objcopy_files": ["bin/llvm-objcopy"],
        "strip_files": ["bin/llvm-strip"],
    }
    for kind, srcs in files.items():
        native.filegroup(name = kind, srcs = srcs + [":libraries"])
    native.filegroup(name = "all_files", srcs = files.keys() + [":tools"])

    toolchain_config(name = "config", builtin_headers = builtin_headers)
    cc_toolchain(
        name = name,
        toolchain_config = ":config",
        all_files = ":all_files",
        as_files = ":compiler_files",
        supports_param_files = True,
        # The guard among the linker's files is built for the target.
        exec_transition_for_inputs = False,
        **{kind: ":" + kind for kind in files}
    )
