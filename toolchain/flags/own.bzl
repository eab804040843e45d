"""The default flags and the features that a project adds in its MODULE.bazel or WORKSPACE."""

load("@bazel_skylib//lib:structs.bzl", "structs")
load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature")
load("//toolchain/cpu:target_cpu.bzl", "refuse_global_flag")
load(":actions.bzl", "COMPILE", "COMPILE_CXX", "LINK", "LTO_BACKEND", "flags")
load(":code.bzl", "COMPILE_DEFAULTS", "LINK_DEFAULTS")

visibility(["//tests/...", "//toolchain/..."])

def _flag_sets(place, choice, to_compile, to_link):
    for kind in ["conlyopts", "copts", "cxxopts"]:
        for flag in choice[kind]:
            refuse_global_flag("%s in the `%s` of %s" % (flag, kind, place), flag)
    return [
        flags(COMPILE + LTO_BACKEND, choice["copts"], when = to_compile),
        flags([ACTION_NAMES.c_compile], choice["conlyopts"], when = to_compile),
        flags(COMPILE_CXX, choice["cxxopts"], when = to_compile),
        flags(LINK, choice["linkopts"], when = to_link),
    ]

def own_features(defaults, features):
    """Returns the features for a project's choices. toolchain/repositories/choices.bzl describes the arguments."""
    return [feature(
        name = "marchkit_own_defaults",
        enabled = True,
        flag_sets = _flag_sets("marchkit's defaults", defaults, COMPILE_DEFAULTS, LINK_DEFAULTS),
    )] + [
        feature(
            name = choice["name"],
            implies = choice["implies"],
            flag_sets = _flag_sets("the feature " + choice["name"], choice, choice["when"], choice["when"]),
        )
        for choice in features
    ]

def check_names(all_features, defaults, features):
    """Fails where a project's choices name a feature that does not exist, or define one that does.

    Args:
      all_features: The toolchain's features, the project's among them.
      defaults: As for own_features.
      features: Likewise.
    """
    names = [known.name for known in all_features]
    used = [name.removeprefix("-") for name in defaults["features"]]
    for choice in features:
        if len([name for name in names if name == choice["name"]]) > 1:
            fail("The toolchain already has a feature named %s. Give yours another name." % choice["name"])
        used += choice["implies"] + choice["when"]
    for name in used:
        if name not in names:
            offered = sorted([name for name in names if not name.startswith("marchkit_")])
            fail("marchkit's set-up names the feature %r, which does not exist. Use any of: %s." % (
                name,
                ", ".join(offered),
            ))

def with_defaults(all_features, wanted):
    """Returns the features, with each NAME of `wanted` on by default, and each -NAME off."""
    enabled = {name.removeprefix("-"): not name.startswith("-") for name in wanted}

    def changed(old):
        fields = structs.to_dict(old) | {"enabled": enabled[old.name]}
        fields.pop("type_name")
        return feature(**fields)

    return [changed(old) if old.name in enabled else old for old in all_features]
