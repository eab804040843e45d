"""The flags that link against the baseline."""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature")
load(":actions.bzl", "LINK", "flags", "for_each")

LINKER = feature(
    name = "marchkit_linker",
    enabled = True,
    flag_sets = [flags(LINK, ["-fuse-ld=lld", "-Wl,--build-id=sha1"])],
)

# Defined here only to come after the toolchain's flags, so that `linkopts` win,
# and before the runtime libraries.
USER_LINK_FLAGS = feature(
    name = "user_link_flags",
    enabled = True,
    flag_sets = [for_each(LINK, "user_link_flags", ["%{user_link_flags}"])],
)

RUNTIME_LIBRARIES = feature(
    name = "marchkit_runtime_libraries",
    enabled = True,
    flag_sets = [flags(LINK, [
        # The sysroot has only a static C++ runtime. It exports nothing, so it cannot meet the system's.
        "-lstdc++",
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
