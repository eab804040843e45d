"""Gives a project's choices to the code that checks them, during analysis."""

load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature")
load("//tests/support:analysis.bzl", "refusal_test")
load("//toolchain/flags:own.bzl", "check_names", "own_features")
load("//toolchain/repositories:choices.bzl", "clean_choices")

visibility("private")

def _chosen_impl(ctx):
    nothing = {"defaults": {}, "features": [], "llvm": {}, "sysroots": []}
    choices = clean_choices(**(nothing | json.decode(ctx.attr.json)))
    features = [feature(name = "asan")] + own_features(choices.defaults, choices.features)
    check_names(features, choices.defaults, choices.features)

_chosen = rule(implementation = _chosen_impl, attrs = {"json": attr.string()})

def bad_choice_test(name, message, **choices):
    """Passes if these arguments of marchkit_repositories are refused with the message."""
    _chosen(name = name + ".chosen", json = json.encode(choices), tags = ["manual"])
    refusal_test(name = name, target = name + ".chosen", message = message)
