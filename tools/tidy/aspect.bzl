"""Runs clang-tidy on each source file with its real compile command, as cached actions."""

def _tidy_impl(target, ctx):
    reports = []
    for action in target.actions:
        command = action.argv if action.mnemonic == "CppCompile" else []
        source = command[command.index("-c") + 1] if "-c" in command else ""
        if not source.endswith((".c", ".cc")):
            continue
        report = ctx.actions.declare_file("%s.tidy/%s.txt" % (ctx.label.name, source))
        ctx.actions.run_shell(
            command = 'report="$1"; shift; "$@" > "$report" 2>&1 || { cat "$report"; exit 1; }',
            # clang-tidy finds Clang's own headers from the compiler's path, the command's first word.
            arguments = [report.path, ctx.file._tidy.path, "--quiet", source, "--"] + command,
            inputs = depset([ctx.file._config], transitive = [action.inputs]),
            tools = ctx.files._tidy_files,
            outputs = [report],
            mnemonic = "ClangTidy",
            progress_message = "Linting " + source,
        )
        reports.append(report)
    return [OutputGroupInfo(tidy = depset(reports))]

tidy = aspect(
    implementation = _tidy_impl,
    attrs = {
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_tidy": attr.label(default = "@marchkit_clang_tidy//:bin/clang-tidy", allow_single_file = True),
        "_tidy_files": attr.label(default = "@marchkit_clang_tidy//:files"),
    },
)
