"""Builds part of a dependency graph for a CPU of its own."""

load(":table.bzl", "ARM_CPUS", "CPUS")

def _cpu_transition_impl(_settings, attr):
    return {"//command_line_option:platforms": str(Label("//toolchain/platforms:" + attr.cpu))}

cpu_transition = transition(
    implementation = _cpu_transition_impl,
    inputs = [],
    outputs = ["//command_line_option:platforms"],
)

def _built_for_cpu_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = out, target_file = ctx.file.target, is_executable = True)
    return [DefaultInfo(executable = out)]

built_for_cpu = rule(
    doc = "A program or shared library, built for `cpu` whatever the configuration's CPU is.",
    implementation = _built_for_cpu_impl,
    attrs = {
        "cpu": attr.string(mandatory = True, values = CPUS.keys() + ARM_CPUS.keys() + ["native"]),
        "target": attr.label(mandatory = True, allow_single_file = True, cfg = cpu_transition),
    },
    executable = True,
)
