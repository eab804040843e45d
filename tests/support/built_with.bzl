"""Builds a file under options of its own."""

load("//toolchain/cpu:transition.bzl", "transition_to")

visibility("//tests/...")

# Each attribute, and the option that it sets. An attribute that is left out leaves its option alone.
_OPTIONS = {
    "copt": "//command_line_option:copt",
    "cxx_runtime": "//toolchain:cxx_runtime",
    "cxxopt": "//command_line_option:cxxopt",
    "enable": "//command_line_option:features",
    "fission": "//command_line_option:fission",
    "glibc": "//toolchain:glibc",
    "gpus": "//toolchain:gpus",
    "legacy_cpu": "//command_line_option:cpu",
    "linkopt": "//command_line_option:linkopt",
    "mode": "//command_line_option:compilation_mode",
    "polyfills": "//toolchain:polyfills",
    "tool_glibc": "//toolchain:tool_glibc",
    "tune": "//toolchain:tune",
    "worker_cpu": "//tools/matrix:worker_cpu",
}

def _values(settings, attr):
    return {option: getattr(attr, name) or settings[option] for name, option in _OPTIONS.items()}

_options = transition_to(lambda attr: attr.cpu, _OPTIONS.values(), _values)

def _built_with_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = out, target_file = ctx.file.target)
    return [DefaultInfo(files = depset([out]))]

_ATTRS = {name: attr.string() for name in _OPTIONS} | {
    "copt": attr.string_list(),
    "cpu": attr.string(),
    "cxxopt": attr.string_list(),
    "enable": attr.string_list(doc = "As --features."),
    "gpus": attr.string_list(),
    "linkopt": attr.string_list(),
    "polyfills": attr.bool(),
    "target": attr.label(allow_single_file = True, cfg = _options),
}

built_with = rule(implementation = _built_with_impl, attrs = _ATTRS)

analysed_with = rule(
    doc = "Has a target analysed under these options, for analysis.bzl, and builds nothing.",
    implementation = lambda _ctx: [],
    attrs = _ATTRS | {"target": attr.label(cfg = _options)},
)

def _script_in_tree(ctx, targets, command):
    """Returns a script for a command, in which {0} and so on are the targets' programs.

    Files of several configurations would have the same paths in a test's runfiles, so these get a
    tree of their own there, which is $RUNFILES_DIR.
    """
    tree = ctx.label.name + ".tree"
    infos = [target[0][DefaultInfo] for target in targets]

    def place(file):
        path = file.short_path
        return tree + "/" + (path.removeprefix("../") if path.startswith("../") else ctx.workspace_name + "/" + path)

    script = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(script, is_executable = True, content = "\n".join([
        "#!/bin/sh",
        'export RUNFILES_DIR="$TEST_SRCDIR/%s"' % tree,
        command.format(*['"$TEST_SRCDIR/%s"' % place(info.files_to_run.executable) for info in infos]),
    ]))
    files = {place(file): file for info in infos for file in info.default_runfiles.files.to_list()}
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles(root_symlinks = files))]

def _emulated_with_impl(ctx):
    return _script_in_tree(ctx, [ctx.attr._emulate, ctx.attr.target], 'exec {0} $EMULATE {1} "$@"')

emulated_with = rule(
    doc = "A script for tests that runs a program under the emulator of the same options, which takes $EMULATE.",
    implementation = _emulated_with_impl,
    attrs = _ATTRS | {"_emulate": attr.label(default = "//tools/emulate", cfg = _options)},
    executable = True,
)

def _run_with_impl(ctx):
    return _script_in_tree(ctx, [ctx.attr.target], 'cd "$RUNFILES_DIR/%s" && exec {0} "$@"' % ctx.workspace_name)

run_with = rule(
    doc = "A script for tests that runs a program as `bazel run` would with these options.",
    implementation = _run_with_impl,
    attrs = _ATTRS | {"target": attr.label(executable = True, cfg = _options)},
    executable = True,
)
