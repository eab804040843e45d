"""The flags that shape the generated code. A target's `copts` come later, and win."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature")
load(":actions.bzl", "COMPILE", "COMPILE_CXX", "LINK", "LTO_BACKEND", "PREPROCESS", "flags")

visibility("//toolchain/...")

# As in rules_cc's toolchain, a target that turns one of these off loses the flags that it can do without.
COMPILE_DEFAULTS = ["default_compile_flags"]
LINK_DEFAULTS = ["default_link_flags"]
DEFAULTS = [feature(name = name, enabled = True) for name in COMPILE_DEFAULTS + LINK_DEFAULTS]

LANGUAGE = feature(
    name = "marchkit_language",
    enabled = True,
    flag_sets = [flags(COMPILE_CXX, [
        "-std=c++20",
        # libstdc++ refers to pthread functions weakly, so the linker would drop
        # libpthread as not needed, and std::call_once would throw on glibc 2.17.
        "-D_GLIBCXX_GTHREAD_USE_WEAK=0",
    ])],
)

# Clang makes position-independent executables unasked.
HARDENING = feature(
    name = "marchkit_hardening",
    enabled = True,
    flag_sets = [
        flags(PREPROCESS, ["-fstack-protector-strong", "-fstack-clash-protection"], when = COMPILE_DEFAULTS),
        flags(LINK, ["-Wl,-z,relro,-z,now,-z,noexecstack"], when = LINK_DEFAULTS),
    ],
)

REPRODUCIBLE = feature(
    name = "marchkit_reproducible",
    enabled = True,
    flag_sets = [
        flags(COMPILE + LTO_BACKEND, ["-ffile-compilation-dir=."]),
        flags(PREPROCESS, ["-Wno-builtin-macro-redefined"] + [
            '-D__%s__="redacted"' % name
            for name in ["DATE", "TIME", "TIMESTAMP"]
        ]),
    ],
)

# What -g gives. dwz and debugedit cannot read Clang's DWARF 5, and elfutils finds no line without the ranges.
DEBUG_FORMAT = feature(
    name = "marchkit_debug_format",
    enabled = True,
    flag_sets = [flags(PREPROCESS + LTO_BACKEND, ["-fdebug-default-version=4", "-Xarch_host", "-gdwarf-aranges"])],
)

# Bazel's own flags remove debug information, but leave the symbols.
STRIP = feature(
    name = "marchkit_strip",
    enabled = True,
    flag_sets = [flags([ACTION_NAMES.strip], ["--strip-unneeded"])],
)

# Bazel enables the one that --compilation_mode names.
MODES = [
    feature(name = "fastbuild"),
    feature(name = "dbg", flag_sets = [flags(COMPILE, ["-g"], when = COMPILE_DEFAULTS)]),
    feature(
        name = "opt",
        flag_sets = [
            flags(PREPROCESS + LTO_BACKEND, ["-O2", "-ffunction-sections", "-fdata-sections"], when = COMPILE_DEFAULTS),
            flags(PREPROCESS, ["-DNDEBUG"], when = COMPILE_DEFAULTS),
            flags(LINK, ["-Wl,--gc-sections"], when = LINK_DEFAULTS),
        ],
    ),
]

# None where marchkit is a dependency: a user's flags or a newer LLVM must not break its code.
WARNINGS = [] if Label(":code.bzl").repo_name else ["-Wall", "-Wextra", "-Wshadow", "-Wimplicit-fallthrough", "-Werror"]

# marchkit's own packages ask for this. Unlike a flag, it reaches no other package.
STRICT_WARNINGS = feature(
    name = "marchkit_strict_warnings",
    flag_sets = [flags(PREPROCESS, WARNINGS)] if WARNINGS else [],
)
