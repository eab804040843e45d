"""Makes the changes of toolchain/sysroot/overlay in a sysroot's repository."""

load("//third_party:clients.bzl", "run")
load("//toolchain/sysroot/overlay:table.bzl", "changes_for", "compile_flags")

visibility("private")

def _llvm(site, tool, *arguments):
    run(site.ctx, Label("@marchkit_llvm//:bin/" + tool), *arguments)

def _files(site, patterns):
    """Lists the overlay's files. A pattern is a path, or a folder followed by /*.EXTENSION."""
    files = []
    for pattern in patterns:
        folder, star, suffix = pattern.format(architecture = site.architecture).partition("/*")
        path = site.overlay.get_child(folder)
        files += sorted(
            [file for file in path.readdir() if file.basename.endswith(suffix)],
            key = str,
        ) if star else [path]
    return files

def _compile(site, change):
    sources = _files(site, change.sources)
    _llvm(site, "clang", *(site.flags + change.flags + ["-c"] + sources))
    return [source.basename.rpartition(".")[0] + ".o" for source in sources]

def _copy(site, change, path):
    # An existing file may be a copy of a link to a library.
    site.ctx.delete(path)
    source = change.source[1:] if change.source.startswith("/") else site.overlay.get_child(change.source)
    run(site.ctx, "mkdir", "-p", path.rpartition("/")[0])
    run(site.ctx, "cp", "-RL", source, path)

def _patch(site, change, folder):
    for file in _files(site, change.sources):
        # Bazel moves on to the next file only after a line that is no part of a diff.
        text = site.ctx.read(file).replace("\n--- a/", "\nNext:\n--- a/")
        for start in ["\n--- a/", "\n+++ b/"]:
            text = text.replace(start, start + folder + "/")
        site.ctx.file(file.basename, text)
        site.ctx.patch(file.basename, strip = 1)
        site.ctx.delete(file.basename)

def _sed(site, change, path):
    run(site.ctx, "sed", "-i", "-f", site.overlay.get_child(change.source), path)

def _replace(site, change, path):
    run(site.ctx, "mv", _compile(site, change)[0], path)

def _add(site, change, archive):
    objects = _compile(site, change)
    if change.old_suffix:
        _llvm(site, "llvm-ar", "dD", archive, *[name.removesuffix(".o") + change.old_suffix for name in objects])
    _llvm(site, "llvm-ar", "rcD", archive, *objects)
    run(site.ctx, "rm", *objects)

def _edit(site, change, archive):
    _llvm(site, "llvm-ar", "x", archive, change.member)
    if change.renames:
        _llvm(site, "llvm-objcopy", change.member, *["--redefine-sym=%s=%s" % pair for pair in change.renames.items()])
    objects = _compile(site, change) if change.sources else []
    if objects:
        # Of two weak definitions the first wins.
        _llvm(site, "ld.lld", "-r", "-o", change.member, *(objects + [change.member]))
    _llvm(site, "llvm-ar", "rD", archive, change.member)
    run(site.ctx, "rm", change.member, *objects)

_KINDS = {"add": _add, "copy": _copy, "edit": _edit, "patch": _patch, "replace": _replace, "sed": _sed}

def apply_overlay(repository_ctx, system, gcc):
    """Makes every change that is for this system, in the table's order.

    Args:
      repository_ctx: The context of the sysroot's repository.
      system: The sysroot's row of SYSTEMS.
      gcc: Its folder for the C++ runtime.
    """
    overlay = repository_ctx.path(Label("//toolchain/sysroot/overlay:table.bzl")).dirname
    repository_ctx.watch_tree(overlay)
    flags = ["--no-default-config", "--target=" + system.triple, "--sysroot=."] + compile_flags(system.architecture)
    site = struct(ctx = repository_ctx, overlay = overlay, flags = flags, architecture = system.architecture.name)
    for change in changes_for(system):
        _KINDS[change.kind](site, change, change.path.format(gcc = gcc))
