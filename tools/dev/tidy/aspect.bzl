"""Runs clang-tidy on each source file with its real compile command, as cached actions."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//toolchain/support:joined.bzl", "JoinedInfo")

visibility("private")

def _joined(ctx):
    """Returns the sources of each joined one, by its path."""
    srcs = [src for src in getattr(ctx.rule.attr, "srcs", []) if JoinedInfo in src]
    return {src.files.to_list()[0].path: src[JoinedInfo].sources for src in srcs}

def _inputs(target, ctx):
    """Lists what a compile may read. Its action's inputs leave out the headers."""
    attr = ctx.rule.attr
    libraries = [target] + getattr(attr, "deps", []) + getattr(attr, "implementation_deps", [])
    headers = [library[CcInfo].compilation_context.headers for library in libraries if CcInfo in library]
    own = [file for name in ["srcs", "floor", "variants", "_eigen_abi"] for file in getattr(ctx.rule.files, name, [])]
    own += [file for files in _joined(ctx).values() for file in files]
    return depset(own + ctx.files._compiler_files + [ctx.file._config], transitive = headers)

def _compiler_headers(ctx):
    """Returns the compiler's own folder of headers, for those of libFuzzer, which clang-tidy lacks."""
    return [file.dirname for file in ctx.files._compiler_files if file.basename == "cpuid.h"][0]

def _tidy_impl(target, ctx):
    # A source that is compiled for several CPUs is linted for the last. Generated ones are not ours.
    commands = {}
    joined = _joined(ctx)
    for action in target.actions:
        command = action.argv if action.mnemonic == "CppCompile" else []
        compiled = command[command.index("-c") + 1] if "-c" in command else ""
        for source in [file.path for file in joined.get(compiled, [])] or [compiled]:
            if source.endswith((".c", ".cc")) and not source.startswith("bazel-out/"):
                # The compiler has checked the layering, and the maps for that are not among these inputs.
                words = [word for word in command if not word.startswith("-fmodule")]
                commands[source] = [source if word == compiled else word for word in words]

    reports = []
    for source, command in commands.items():
        report = ctx.actions.declare_file("%s.tidy/%s.txt" % (ctx.label.name, source))

        # In C, a second <stdatomic.h> would hide clang-tidy's own.
        extra = ["-idirafter", _compiler_headers(ctx)] if source.endswith(".cc") else []
        ctx.actions.run_shell(
            command = 'report="$1"; shift; "$@" > "$report" 2>&1 || { cat "$report"; exit 1; }',
            arguments = [report.path, ctx.file._tidy.path, "--quiet", source, "--"] + command + extra,
            inputs = _inputs(target, ctx),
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
        "_compiler_files": attr.label(default = "@marchkit_llvm//:compiler_files"),
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_tidy": attr.label(default = "@marchkit_clang_tidy//:bin/clang-tidy", allow_single_file = True),
        "_tidy_files": attr.label(default = "@marchkit_clang_tidy//:files"),
    },
)
