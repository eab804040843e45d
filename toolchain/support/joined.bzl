"""Joins sources, so that one compile reads their headers and instantiates their templates. That halves the time.

Messages and debug information still name the sources. Their private names have to differ, and clang-tidy checks that
each also compiles alone.
"""

visibility("//...")

JoinedInfo = provider(doc = "What a joined source is made of.", fields = ["sources"])

_JOIN = """out="$1"; shift
for source; do printf '#line 1 "%s"\\n' "$source" && cat "$source" || exit; done >"$out"
"""

def _joined_source_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name + ".cc")
    ctx.actions.run_shell(
        command = _JOIN,
        arguments = [file.path for file in [out] + ctx.files.srcs],
        inputs = ctx.files.srcs,
        outputs = [out],
        mnemonic = "JoinSources",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([out])), JoinedInfo(sources = ctx.files.srcs)]

joined_source = rule(
    doc = "NAME.cc, for the `srcs` of a C++ target.",
    implementation = _joined_source_impl,
    attrs = {"srcs": attr.label_list(allow_files = [".cc"])},
)
