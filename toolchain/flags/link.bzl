"""The flags that link against the baseline."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature")
load(":actions.bzl", "LINK", "LINK_LIBRARY", "flags", "for_each", "with_variable")

visibility("//toolchain/...")

def linker_feature(sysroot):
    """Returns the feature that chooses lld, and has it keep what GNU ld keeps."""
    return feature(
        name = "marchkit_linker",
        enabled = True,
        flag_sets = [flags(LINK, [
            "-fuse-ld=lld",
            "-Wl,--build-id=sha1",
            # Otherwise --gc-sections empties a table that only __start_NAME and __stop_NAME refer to.
            "-Wl,-z,nostart-stop-gc",
            sysroot.root + "/usr/lib64/marchkit_ctors.ld",
            # toolchain/sysroot/overlay/runtime/pytorch_threads.c explains.
            "-Wl,--wrap=_ZN2at15get_num_threadsEv",
        ])],
    )

SET_SONAME = feature(
    name = "set_soname",
    flag_sets = [with_variable(LINK_LIBRARY, "runtime_solib_name", ["-Wl,-soname,%{runtime_solib_name}"])],
)

# Bazel has this too. Here it can be among a project's defaults, and in $(CC_FLAGS).
FULLY_STATIC = feature(name = "fully_static_link", flag_sets = [flags(
    [action for action in LINK if "nodeps" not in action],
    ["-static"],
)])

USER_ARCHIVER_FLAGS = feature(
    name = "marchkit_user_archiver_flags",
    enabled = True,
    flag_sets = [for_each([ACTION_NAMES.cpp_link_static_library], "user_archiver_flags", ["%{user_archiver_flags}"])],
)

# Defined here only to come after the toolchain's flags, so that `linkopts` win,
# and before the runtime libraries.
USER_LINK_FLAGS = feature(
    name = "user_link_flags",
    enabled = True,
    flag_sets = [for_each(LINK, "user_link_flags", ["%{user_link_flags}"])],
)

RUNTIME_LIBRARIES = feature(
    name = "default_link_libs",
    enabled = True,
    flag_sets = [flags(LINK, [
        # cxx_runtime.bzl decides what this finds. The static runtime is hidden, so it cannot meet the system's.
        "-lstdc++",
        "-latomic",
        "-static-libgcc",
        "-Wl,--exclude-libs=libstdc++.a:libstdc++exp.a:libstdc++fs.a:libgcc.a:libgcc_eh.a",
        # These became part of libc in glibc 2.34, so new code does not ask for them.
        "-Wl,--push-state,--as-needed",
        "-lm",
        "-ldl",
        "-lrt",
        "-lutil",
        "-lpthread",
        "-Wl,--pop-state",
    ])],
)
