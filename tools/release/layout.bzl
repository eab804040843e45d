"""Decides where a release's files go."""

load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

def files_of(ctx, attribute, target):
    """Finds the files that a target adds to a release, and fails if there are none.

    Args:
      ctx: The context of cc_release.
      attribute: The attribute that names the target.
      target: The target.

    Returns:
      A list of files.
    """
    info = target[DefaultInfo]
    program = info.files_to_run.executable if attribute == "binaries" and info.files_to_run else None
    files = [program] if program else info.files.to_list()
    if not files or any([file.is_directory for file in files]):
        fail("%s: %s in `%s` builds %s. Name the files themselves." % (ctx.label, target.label, attribute, "a folder" if files else "no file"))
    for file in files:
        is_library = file.extension in ["a", "lo", "so"] or ".so." in file.basename
        if attribute == "binaries" and is_library:
            fail("%s: %s in `binaries` is a library. Put it in `libraries`." % (ctx.label, target.label))
        if attribute == "libraries" and not is_library:
            fail("%s: %s in `libraries` is neither a .so nor a .a. Put a program in `binaries`, and anything else in `files`." % (ctx.label, target.label))
    return files

def headers(ctx):
    """Places each header as in its own package, less a leading "include/".

    Args:
      ctx: The context of cc_release.

    Returns:
      A list of (path, file).
    """
    placed = []
    for target in ctx.attr.hdrs:
        if CcInfo in target:
            fail("%s: %s in `hdrs` is a library. Name its header files." % (ctx.label, target.label))
        for file in files_of(ctx, "hdrs", target):
            path = file.short_path.split("/", 2)[2] if file.short_path.startswith("../") else file.short_path
            placed.append(("include/" + path.removeprefix(file.owner.package + "/").removeprefix("include/"), file))
    return placed

def other_files(ctx):
    """Places `files`.

    Args:
      ctx: The context of cc_release.

    Returns:
      A list of (path, file).
    """
    placed = []
    for target, folder in ctx.attr.files.items():
        parts = [part for part in folder.strip().split("/") if part not in ["", "."]]
        if folder.strip().startswith("/") or ".." in parts or any([c < " " or c == "\\" for c in folder.strip().elems()]):
            fail("%s: %r in `files` is not a folder inside the release. Use one such as \"share/doc\"." % (ctx.label, folder))
        placed += [("/".join(parts + [file.basename]), file) for file in files_of(ctx, "files", target)]
    return placed

def check_distinct(ctx, placed):
    """Fails if two files would take the same place.

    Args:
      ctx: The context of cc_release.
      placed: A list of (path, file).
    """
    taken = {}
    for path, file in placed:
        if taken.setdefault(path, file) != file:
            fail("%s: both %s and %s would be %s. Rename one, or leave it out." % (ctx.label, taken[path].short_path, file.short_path, path))
    for path in taken:
        parts = path.split("/")
        for folder in ["/".join(parts[:end]) for end in range(1, len(parts))]:
            if folder in taken:
                fail("%s: %s would be both a file and the folder of %s. Rename one." % (ctx.label, folder, path))
