"""The flags that say what to build for, and keep the host out of it."""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature")
load(":actions.bzl", "COMPILE", "COMPILE_CXX", "LINK", "LTO_BACKEND", "flags")

visibility("//toolchain/...")

BAZEL_ONLY_FLAGS = [
    # A configuration file could add a sysroot and an rpath.
    "--no-default-config",
    # Keeps the paths in dependency files relative, through the sandbox's links.
    "-no-canonical-prefixes",
]

def driver_flags(triple):
    return ["--target=" + triple] + BAZEL_ONLY_FLAGS

def target_feature(sysroot, architecture_flags, cxx11_abi):
    """Returns the feature that selects the target.

    Args:
      sysroot: A SysrootInfo.
      architecture_flags: -march and the like.
      cxx11_abi: False for libstdc++'s old strings.
    """
    return feature(
        name = "marchkit_target",
        enabled = True,
        flag_sets = [
            # Clang finds the C++ runtime in the sysroot. rules_go cannot use a flag that names its folder.
            flags(COMPILE + LTO_BACKEND + LINK, driver_flags(sysroot.system.triple)),
            flags(COMPILE + LTO_BACKEND, architecture_flags),
        ] + ([] if cxx11_abi else [flags(COMPILE_CXX, ["-D_GLIBCXX_USE_CXX11_ABI=0"])]),
    )
