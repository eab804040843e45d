"""A program that runs the installer on the configuration's kit, LLVM and sysroot."""

load("@bazel_skylib//lib:shell.bzl", "shell")
load("//toolchain/support:plan.bzl", "write_plan")
load(":kit.bzl", "KitInfo")

visibility("private")

def _repository(file):
    return file.short_path.removesuffix("/" + file.owner.name)

def _toolchain_export_impl(ctx):
    kit = ctx.attr.kit[KitInfo]
    inputs = write_plan(ctx, ctx.label.name + ".plan", [("input", [
        "kit=" + kit.folder,
        "llvm=" + _repository(ctx.files._llvm[0]),
        "sysroot=" + _repository(ctx.files._sysroot[0]),
    ] + ["old_runtime=%s/lib" % _repository(file) for file in ctx.files.old_runtime[:1]])])
    plans = [inputs.short_path] + [kit.folder + "/" + path for path in kit.plans]

    # `bazel run` starts it in the runfiles, where short paths hold. Without a folder the installer says what it takes.
    script = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(script, is_executable = True, content = "\n".join([
        "#!/bin/sh",
        '[ $# = 1 ] || set -- ""',
        'exec %s "$1" %s\n' % (shell.quote(kit.folder + "/bin/install"), " ".join([shell.quote(p) for p in plans])),
    ]))
    files = [inputs] + kit.files.values() + ctx.files._llvm + ctx.files._sysroot + ctx.files.old_runtime
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles(files))]

toolchain_export = rule(
    implementation = _toolchain_export_impl,
    attrs = {
        "kit": attr.label(providers = [KitInfo]),
        "old_runtime": attr.label_list(),
        "_llvm": attr.label(default = "@marchkit_llvm//:exported"),
        "_sysroot": attr.label(default = "//toolchain/sysroot:exported"),
    },
    executable = True,
)
