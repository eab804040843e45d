"""The sanitizers and libFuzzer, whose reports give file and line in every compilation mode."""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "with_feature_set")
load(":actions.bzl", "LINK", "LINK_PROGRAM", "PREPROCESS", "flags")

visibility("//toolchain/...")

# Each feature's flags for compiling, and for linking a program. A shared
# library takes the runtime from the program that loads it.
SANITIZERS = {
    # AddressSanitizer intercepts __cxa_throw, and would find no original behind
    # it unless another symbol of that object draws it out of libstdc++.a.
    "asan": (["-fsanitize=address"], ["-fsanitize=address", "-Wl,-u,__cxa_rethrow"]),
    "fuzzer": (["-fsanitize=fuzzer-no-link"], ["-fsanitize=fuzzer"]),
    "lsan": (["-fsanitize=leak"], ["-fsanitize=leak"]),
    "tsan": (["-fsanitize=thread"], ["-fsanitize=thread"]),
    # By default the program would go on, and a test would pass.
    "ubsan": (["-fsanitize=undefined", "-fno-sanitize-recover=undefined"], ["-fsanitize=undefined"]),
}

def sanitizer_features(find_symbolizer):
    """Returns the features.

    Args:
      find_symbolizer: A list of the object file of toolchain/runtime/find_symbolizer.c.
    """
    return [
        feature(
            name = name,
            implies = ["marchkit_sanitizer"],
            flag_sets = [flags(PREPROCESS, compile), flags(LINK_PROGRAM, link)],
        )
        for name, (compile, link) in SANITIZERS.items()
    ] + [
        feature(name = "marchkit_sanitizer", flag_sets = [
            flags(PREPROCESS, ["-gline-tables-only", "-fno-omit-frame-pointer"]),
            flags(LINK_PROGRAM, [file.path for file in find_symbolizer] + [
                "-Wl,--wrap=_ZN11__sanitizer16FindPathToBinaryEPKc",
                # The driver is clang, not clang++, so it would leave these out.
                "-fsanitize-link-c++-runtime",
            ]),
        ]),
        # Bazel's own version would strip the line tables under -c fastbuild.
        feature(name = "strip_debug_symbols", flag_sets = [flag_set(
            actions = LINK,
            flag_groups = [flag_group(flags = ["-Wl,--strip-debug"], expand_if_available = "strip_debug_symbols")],
            with_features = [with_feature_set(not_features = ["marchkit_sanitizer"])],
        )]),
    ]
