"""Reproducible archives and their checksums. An entry is (path, mode, file)."""

ARCHIVER_ATTRS = {
    "_archiver": attr.label(default = Label("@marchkit_archiver//:files")),
    "_bsdtar": attr.label(default = Label("@marchkit_archiver//:bin/bsdtar"), allow_single_file = True),
}

_SUM_EACH = """set -euo pipefail
while IFS= read -r path && IFS= read -r source; do
  sum="$(sha256sum <"$source")"
  printf '%s  %s\\n' "${sum%% *}" "$path"
done <"$1" >"$2"
"""

def checksums(ctx, name, entries):
    """Sums files.

    Args:
      ctx: The rule's context.
      name: The file's name.
      entries: What to sum.

    Returns:
      A file for `sha256sum --check`.
    """
    out = ctx.actions.declare_file(name)
    listing = ctx.actions.declare_file(name + ".list")
    files = {path: file for path, _, file in entries}
    ctx.actions.write(listing, "".join(["%s\n%s\n" % (path, files[path].path) for path in sorted(files)]))
    ctx.actions.run_shell(
        command = _SUM_EACH,
        arguments = [listing.path, out.path],
        inputs = [listing] + files.values(),
        outputs = [out],
        mnemonic = "Checksums",
        use_default_shell_env = True,
    )
    return out

def _escape(path):
    """Writes bytes that mtree would misread in octal. A byte's hash is its value."""
    return "".join([c if "#" < c and c <= "~" and c not in "=\\" else "\\" + ("00%o" % hash(c))[-3:] for c in path.elems()])

def archive(ctx, name, folder, entries):
    """Makes a .tar.gz whose bytes depend on nothing but the entries.

    Args:
      ctx: The context of a rule with ARCHIVER_ATTRS.
      name: The archive's file name.
      folder: The one folder at its top.
      entries: What goes into that folder.

    Returns:
      The archive.
    """
    members = {}
    for path, mode, file in entries:
        parts = [folder] + path.split("/")
        members.update({"/".join(parts[:end]): "type=dir mode=755" for end in range(1, len(parts))})
        members["/".join(parts)] = "type=file mode=%s contents=%s" % (mode, _escape(file.path))

    # An mtree file gives every attribute, so none comes from the file system. The
    # top folder's name has no slash, so the reader steps into it, and ".." steps out.
    lines = ["#mtree", "/set uid=0 gid=0 time=946684800 nlink=1", _escape(folder) + " type=dir mode=755", ".."]
    lines += [_escape(path) + " " + members[path] for path in sorted(members) if path != folder]
    mtree = ctx.actions.declare_file(name + ".mtree")
    ctx.actions.write(mtree, "\n".join(lines) + "\n")

    out = ctx.actions.declare_file(name)
    ctx.actions.run(
        executable = ctx.file._bsdtar,
        arguments = ["--create", "--gzip", "--options=gzip:!timestamp", "--format=gnutar", "--file", out.path, "@" + mtree.path],
        inputs = [file for _, _, file in entries] + [mtree],
        tools = ctx.files._archiver,
        outputs = [out],
        mnemonic = "Archive",
    )
    return out
