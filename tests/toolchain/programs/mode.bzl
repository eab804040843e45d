"""Builds a program in a compilation mode of its own."""

def _mode_transition_impl(_settings, attr):
    return {"//command_line_option:compilation_mode": attr.mode}

_mode_transition = transition(implementation = _mode_transition_impl, inputs = [], outputs = ["//command_line_option:compilation_mode"])

def _built_in_mode_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = out, target_file = ctx.file.target)
    return [DefaultInfo(files = depset([out]))]

built_in_mode = rule(
    implementation = _built_in_mode_impl,
    attrs = {
        "mode": attr.string(),
        "target": attr.label(allow_single_file = True, cfg = _mode_transition),
    },
)
