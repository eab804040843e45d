"""One test, built for one CPU and run on it."""

load("@bazel_skylib//lib:shell.bzl", "shell")
load("//toolchain/cpu:find_cpus.bzl", "CPUS_ATTRS", "check_cpu")
load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")
load("//toolchain/cpu:transition.bzl", "cpu_transition")

visibility("private")

_ArgumentsInfo = provider(doc = "A test's `args`, as Bazel would pass them.", fields = ["words"])

def _arguments_impl(target, ctx):
    attr = ctx.rule.attr
    known = {dep.label: dep for name in ["data", "deps", "srcs"] for dep in getattr(attr, name, None) or []}
    variables = {}
    for toolchain in getattr(attr, "toolchains", None) or []:
        if platform_common.TemplateVariableInfo in toolchain:
            variables.update(toolchain[platform_common.TemplateVariableInfo].variables)
    words = []
    for argument in getattr(attr, "args", []):
        # In a test's arguments, $(location) is a path in the runfiles.
        argument = ctx.expand_location(argument.replace("$(location", "$(rootpath"), known.values())
        words += ctx.tokenize(ctx.expand_make_variables("args of %s" % target.label, argument, variables))
    return [_ArgumentsInfo(words = words)]

_arguments = aspect(implementation = _arguments_impl)

def _cell_test_impl(ctx):
    check_cpu(ctx, ctx.attr.cpu, ctx.attr._cpu[0][CpuInfo].cpu)
    test, emulate = ctx.attr.test[0], ctx.attr._emulate[0]
    programs = [target[DefaultInfo].files_to_run.executable for target in [emulate, test]]
    if not programs[1]:
        fail("%s: %s is not a test program. If it is a test_suite, name the tests in it." % (ctx.label, test.label))

    command = ["./" + program.short_path for program in programs] + test[_ArgumentsInfo].words
    script = ctx.actions.declare_file(ctx.label.name + ".sh")
    ctx.actions.write(
        script,
        '#!/bin/sh\nexport RUNFILES_DIR="${RUNFILES_DIR:-$PWD/..}"\nexec %s "$@"\n' % " ".join([
            shell.quote(word)
            for word in command
        ]),
        is_executable = True,
    )
    runfiles = ctx.runfiles(programs).merge_all([target[DefaultInfo].default_runfiles for target in [emulate, test]])
    inherited = [test[provider] for provider in [RunEnvironmentInfo, testing.ExecutionInfo] if provider in test]
    return [DefaultInfo(executable = script, runfiles = runfiles)] + inherited

cell_test = rule(
    implementation = _cell_test_impl,
    attrs = CPUS_ATTRS | {
        "cpu": attr.string(mandatory = True),
        "test": attr.label(mandatory = True, cfg = cpu_transition, aspects = [_arguments]),
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu", cfg = cpu_transition),
        "_emulate": attr.label(default = "//tools/emulate", cfg = cpu_transition),
    },
    test = True,
)
