"""The flags that say what to build for, and keep the host out of it."""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature")
load("//toolchain/repositories:sysroot.bzl", "TRIPLE")
load(":actions.bzl", "COMPILE", "LINK", "flags")

DRIVER_FLAGS = [
    "--target=" + TRIPLE,
    # A configuration file could add a sysroot and an rpath.
    "--no-default-config",
    # Keeps the paths in dependency files relative, through the sandbox's links.
    "-no-canonical-prefixes",
]

def target_feature(gcc, architecture_flags):
    """Returns the feature that selects the target.

    Args:
      gcc: The folder of the C++ runtime.
      architecture_flags: -march and the like.
    """
    return feature(
        name = "marchkit_target",
        enabled = True,
        flag_sets = [
            flags(COMPILE + LINK, DRIVER_FLAGS + ["--gcc-install-dir=" + gcc]),
            flags(COMPILE, architecture_flags),
        ],
    )
