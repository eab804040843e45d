"""Programs and tests that start MPI ranks."""

load("@bazel_skylib//lib:shell.bzl", "shell")

# For projects that copy examples/mpi.
visibility("public")

def _launch_impl(ctx):
    runfiles = ctx.runfiles(ctx.files.data).merge_all([
        target[DefaultInfo].default_runfiles
        for target in ctx.attr.data
    ])
    words = []
    for word in ctx.attr.command:
        folder = '"$RUNFILES_DIR"/' if word.startswith("$(rlocationpath ") else ""
        words.append(folder + shell.quote(ctx.expand_location(word, ctx.attr.data)))
    script = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.expand_template(
        template = ctx.file._template,
        output = script,
        substitutions = {"@COMMAND@": " ".join(words)},
        is_executable = True,
    )
    return [DefaultInfo(executable = script, runfiles = runfiles), RunEnvironmentInfo(ctx.attr.env)]

_ATTRS = {
    "command": attr.string_list(doc = "A word that is a $(rlocationpath) becomes an absolute path."),
    "data": attr.label_list(allow_files = True),
    "env": attr.string_dict(),
    "_template": attr.label(default = ":launch.tpl.sh", allow_single_file = True),
}

launch = rule(implementation = _launch_impl, attrs = _ATTRS, executable = True)
_launch_test = rule(implementation = _launch_impl, attrs = _ATTRS, test = True)

def _ranks_here(kind, name, ranks, programs, tags = [], **kwargs):
    tools = [Label(":ranks_here.sh"), Label(":mpiexec")]
    paths = ["$(rlocationpath %s)" % label for label in tools + programs]
    kind(
        name = name,
        command = paths[:2] + [str(ranks)] + paths[2:],
        data = tools + programs,
        tags = tags + ["manual"],
        **kwargs
    )

def mpi_program(name, ranks, program, **kwargs):
    """A program that runs `ranks` ranks of `program` on this machine, with its own arguments."""
    _ranks_here(launch, name, ranks, [program], **kwargs)

def mpi_test(name, ranks, program, wrapper = None, env = {}, **kwargs):
    """A test that passes if every rank does. Each runs `[wrapper] program`, with their number in $RANKS."""
    _ranks_here(
        _launch_test,
        name,
        ranks,
        [wrapper, program] if wrapper else [program],
        env = env | {"RANKS": str(ranks)},
        # mpiexec listens on every interface, so the sandbox leaves it only its own loopback.
        tags = ["block-network", "cpu:2"],
        **kwargs
    )
