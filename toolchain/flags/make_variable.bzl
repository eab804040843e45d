"""$(CC_FLAGS), with which $(CC) compiles and links as for a cc_binary."""

load("@bazel_skylib//lib:shell.bzl", "shell")
load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "with_feature_set")
load(":actions.bzl", "flags")

visibility("//toolchain/...")

_VARIABLE = [ACTION_NAMES.cc_flags_make_variable]

def _word(flag):
    """Bazel joins the flags with spaces and expands the result again. Then a shell reads it."""
    is_plain = all([character.isalnum() or character in "+,-./:=_" for character in flag.elems()])
    return (flag if is_plain else shell.quote(flag)).replace("$", "$$")

def _is_file(flag):
    return not flag.startswith("-") and flag.endswith((".a", ".ld", ".o"))

def _words(actions, values):
    if ACTION_NAMES.c_compile in actions:
        return values
    if ACTION_NAMES.cpp_link_executable in actions:
        # A bare file would be taken for a source after -x.
        return ["-Wl," + value if _is_file(value) else value for value in values]

    # The source may be in C, so of the flags for C++ only macros are safe.
    return [value for value in values if value.startswith("-D")] if ACTION_NAMES.cpp_compile in actions else []

def _conditions(name, original):
    return [
        with_feature_set(features = condition.features + [name], not_features = condition.not_features)
        for condition in original.with_features or [with_feature_set()]
    ]

def cc_flags_feature(features):
    """Repeats the literal flags of other features, under their own conditions.

    Args:
      features: The toolchain's other features, in order.

    Returns:
      A feature.
    """
    flag_sets = []
    for other in features:
        for original in other.flag_sets:
            literal = [flag for group in original.flag_groups if not group.expand_if_available for flag in group.flags]
            words = [_word(flag) for flag in _words(original.actions, literal)]
            if words:
                flag_sets.append(flag_set(
                    actions = _VARIABLE,
                    flag_groups = [flag_group(flags = words)],
                    with_features = _conditions(other.name, original),
                ))

    # The command may only compile, or only link.
    return feature(name = "marchkit_cc_flags", enabled = True, flag_sets = (
        [flags(_VARIABLE, ["--start-no-unused-arguments", "-fPIC"])] +
        flag_sets +
        [flags(_VARIABLE, ["--end-no-unused-arguments"])]
    ))
