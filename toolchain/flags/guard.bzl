"""The flags that link the start-up guard."""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature")
load(":actions.bzl", "LINK_LIBRARY", "LINK_PROGRAM", "flags")

visibility("//toolchain/...")

def guard_features(for_programs, for_libraries):
    """Returns the features that link the guard, unless a target has `-cpu_guard`.

    Args:
      for_programs: A list of the guard's object file, empty at the baseline.
      for_libraries: Likewise.
    """
    return [
        feature(name = "cpu_guard", enabled = True),
        # Initialisers of equal priority run in link order. Bazel puts a feature of
        # this name ahead of the target's own objects, and lets no target turn it off.
        feature(name = "legacy_compile_flags", enabled = True, flag_sets = [
            flags(actions, [file.path for file in files], when = ["cpu_guard"])
            for actions, files in [(LINK_PROGRAM, for_programs), (LINK_LIBRARY, for_libraries)]
        ]),
    ]
