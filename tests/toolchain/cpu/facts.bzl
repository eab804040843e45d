"""Writes down what a configuration's select()s and command line come to, without compiling."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES")
load("//toolchain/cpu:table.bzl", "cpus_of")

visibility("private")

def _facts_impl(ctx):
    toolchain = find_cc_toolchain(ctx)
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    command = cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = ACTION_NAMES.cpp_compile,
        variables = cc_common.create_compile_variables(cc_toolchain = toolchain, feature_configuration = features),
    )
    out = ctx.actions.declare_file(ctx.label.name + ".txt")
    ctx.actions.write(out, "\n".join(ctx.attr.selected + [flag for flag in command if flag.startswith("-m")]) + "\n")
    return [DefaultInfo(files = depset([out]))]

_facts = rule(
    implementation = _facts_impl,
    attrs = {"selected": attr.string_list()},
    fragments = ["cpp"],
    toolchains = use_cc_toolchain(),
)

def _setting(name):
    return str(Label("//toolchain/cpu:" + name))

def _most_capable(key, names):
    return select({_setting(name): [key + "=" + name] for name in names} | {"//conditions:default": []})

def facts(name, **kwargs):
    """A file with a line for each setting that matches, and for each -m flag.

    Args:
      name: The target's name; the file is <name>.txt.
      **kwargs: Common attributes.
    """
    selected = _most_capable(
        "line",
        [
            "at_least_" + cpu
            for cpu in ["sandybridge", "ivybridge", "haswell", "broadwell", "skylake", "skylake-avx512"]
        ],
    )
    selected += _most_capable("level", ["at_least_x86-64" + level for level in ["", "-v2", "-v3", "-v4"]])
    selected += _most_capable("vector", ["has_avx", "has_avx2", "has_avx512f"])
    selected += _most_capable("arm", ["at_least_" + cpu for cpu in ["cortex-a72", "neoverse-n1", "neoverse-v1"]])
    selected += _most_capable("mixed", ["has_avx2", "at_least_haswell", "haswell"])
    cpus = cpus_of(ARCHITECTURES["x86_64"])
    for setting in cpus.keys() + ["at_least_" + cpu for cpu in cpus] + [
        "has_" + feature
        for feature in ARCHITECTURES["x86_64"].features
    ]:
        selected += select({_setting(setting): [setting], "//conditions:default": []})
    _facts(name = name, selected = selected, **kwargs)

def _tool_facts_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name + ".txt")
    ctx.actions.symlink(output = out, target_file = ctx.file.facts)
    return [DefaultInfo(files = depset([out]))]

tool_facts = rule(
    doc = "The facts for a tool that runs during the build.",
    implementation = _tool_facts_impl,
    attrs = {"facts": attr.label(allow_single_file = True, cfg = "exec")},
)
