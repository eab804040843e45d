"""A reproducible archive of stripped programs, libraries and headers."""

load("@rules_cc//cc:find_cc_toolchain.bzl", "find_cc_toolchain", "use_cc_toolchain")

ReleaseInfo = provider(doc = "What an archive is made of.", fields = {"unstripped": "Its programs and libraries."})

def _strip(ctx, file):
    toolchain = find_cc_toolchain(ctx)
    stripped = ctx.actions.declare_file("%s.stripped/%s" % (ctx.label.name, file.basename))
    ctx.actions.run(
        executable = toolchain.strip_executable,
        arguments = ["--strip-unneeded", file.path, "-o", stripped.path],
        inputs = [file],
        tools = toolchain.all_files,
        outputs = [stripped],
        mnemonic = "Strip",
    )
    return stripped

def _release_archive_impl(ctx):
    folders = {
        "bin": ("755", [_strip(ctx, file) for file in ctx.files.binaries]),
        "include": ("644", ctx.files.hdrs),
        "lib": ("755", [_strip(ctx, file) for file in ctx.files.libraries]),
    }

    # An mtree file gives every attribute, so none comes from the file system.
    top = ctx.attr.folder
    lines = ["#mtree", "/set uid=0 gid=0 time=946684800 nlink=1", top + " type=dir mode=755", ".."]
    inputs = []
    for folder, (mode, files) in folders.items():
        lines.append("%s/%s type=dir mode=755" % (top, folder))
        lines += ["%s/%s/%s type=file mode=%s contents=%s" % (top, folder, file.basename, mode, file.path) for file in files]
        inputs += files
    mtree = ctx.actions.declare_file(ctx.label.name + ".mtree")
    ctx.actions.write(mtree, "\n".join(lines) + "\n")

    archive = ctx.actions.declare_file(top + ".tar.gz")
    ctx.actions.run(
        executable = ctx.file._bsdtar,
        arguments = ["--create", "--gzip", "--options=gzip:!timestamp", "--format=ustar", "--file", archive.path, "@" + mtree.path],
        inputs = inputs + [mtree],
        tools = ctx.files._archiver,
        outputs = [archive],
        mnemonic = "Archive",
    )
    return [DefaultInfo(files = depset([archive])), ReleaseInfo(unstripped = ctx.files.binaries + ctx.files.libraries)]

release_archive = rule(
    doc = "Makes `<folder>.tar.gz`, which holds `<folder>/bin`, `include` and `lib`.",
    implementation = _release_archive_impl,
    attrs = {
        "binaries": attr.label_list(allow_files = True),
        "folder": attr.string(mandatory = True),
        "hdrs": attr.label_list(allow_files = True),
        "libraries": attr.label_list(allow_files = True),
        "_archiver": attr.label(default = "@marchkit_archiver//:files"),
        "_bsdtar": attr.label(default = "@marchkit_archiver//:bin/bsdtar", allow_single_file = True),
    },
    toolchains = use_cc_toolchain(),
)
