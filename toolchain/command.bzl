"""A target for `bazel run` that starts a program in the user's own folder."""

load("@bazel_skylib//lib:shell.bzl", "shell")

visibility("//toolchain/...")

def _command_impl(ctx):
    script = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(script, is_executable = True, content = "\n".join([
        "#!/bin/sh -e",
        'program="$PWD"/' + shell.quote(ctx.file.program.short_path),
        'cd "${BUILD_WORKING_DIRECTORY:?start this with bazel run}"',
        'exec "$program" "$@"\n',
    ]))
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles([ctx.file.program] + ctx.files.data))]

command = rule(
    implementation = _command_impl,
    attrs = {
        "data": attr.label_list(allow_files = True),
        "program": attr.label(mandatory = True, allow_single_file = True),
    },
    executable = True,
)
