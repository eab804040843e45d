"""Makes launchers, and splits programs and libraries from their debug information."""

# The size of `description` in toolchain/runtime/launcher/launcher.c.
_DESCRIPTION_SIZE = 1024

def _objcopy(ctx, toolchain, path, source, options, inputs = []):
    out = ctx.actions.declare_file("%s.parts/%s" % (ctx.label.name, path))
    ctx.actions.run(
        executable = toolchain.objcopy_executable,
        arguments = options + [source.path, out.path],
        inputs = [source] + inputs,
        tools = toolchain.all_files,
        outputs = [out],
        mnemonic = "ReleaseObjcopy",
    )
    return out

def launcher(ctx, toolchain, template, name, cpus):
    """Fills in the launcher, so that it starts the builds of one program.

    Args:
      ctx: The context of cc_release.
      toolchain: A CcToolchainInfo.
      template: The launcher.
      name: The program's file name.
      cpus: The CPUs of its builds, from least to most capable.

    Returns:
      The new launcher.
    """
    text = "/".join([name] + cpus) + "/"
    description = ctx.actions.declare_file("%s.parts/descriptions/%s" % (ctx.label.name, name))
    ctx.actions.write(description, text + " " * (_DESCRIPTION_SIZE - len(text)))
    return _objcopy(ctx, toolchain, "launchers/" + name, template, ["--update-section=.marchkit.builds=" + description.path], [description])

def split(ctx, toolchain, path, file, audit):
    """Strips a file.

    Args:
      ctx: The context of cc_release.
      toolchain: A CcToolchainInfo.
      path: The file's place in the release.
      file: A program, shared library or static library.
      audit: The audit's output. Waiting for it lets the auditor explain a file of the wrong kind.

    Returns:
      Entries for the release, and entries for its debug archive.
    """
    if file.extension == "a":
        return [(path, "644", _objcopy(ctx, toolchain, "stripped/" + path, file, ["--strip-debug"], [audit]))], []

    # GDB looks for the file that the link names in a folder .debug beside the program.
    folder, _, name = path.rpartition("/")
    debug_path = "%s/.debug/%s.debug" % (folder, name)
    debug = _objcopy(ctx, toolchain, debug_path, file, ["--only-keep-debug"], [audit])
    stripped = _objcopy(ctx, toolchain, "stripped/" + path, file, ["--strip-unneeded", "--add-gnu-debuglink=" + debug.path], [debug])
    return [(path, "755", stripped)], [(debug_path, "644", debug)]
