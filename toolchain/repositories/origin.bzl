"""Where a project's own LLVM or sysroot comes from: a folder, or an archive."""

load("//third_party:clients.bzl", "run")

visibility("private")

ORIGIN_ATTRS = {
    "path": attr.string(doc = "A folder or an archive on this machine. A relative path starts at the project's top."),
    "sha256": attr.string(doc = "The hash of the archive at `urls`."),
    "strip_prefix": attr.string(doc = "The folder in the archive."),
    "urls": attr.string_list(doc = "The addresses of an archive."),
}

UNPACKED = "unpacked"

def check_origin(what, origin):
    """Fails unless a dict of ORIGIN_ATTRS names one place.

    Args:
      what: Its name in messages.
      origin: The dict, in which keys may be missing.
    """
    if bool(origin.get("path")) == bool(origin.get("urls")):
        fail("%s needs either `path` or `urls`." % what)
    if origin.get("urls") and not origin.get("sha256"):
        fail("%s has `urls`, so it needs the archive's `sha256` too." % what)
    if origin.get("path") and origin.get("sha256"):
        fail("%s has `path`, and `sha256` is for `urls`. To check a local archive, give a file:// address." % what)

def origin_folder(repository_ctx, what):
    """Finds the folder that ORIGIN_ATTRS name.

    Args:
      repository_ctx: The repository rule's context.
      what: Its name in messages.

    Returns:
      The folder's path. An archive is in the repository's folder UNPACKED, which the caller deletes.
    """
    attr = repository_ctx.attr
    if attr.urls:
        repository_ctx.download_and_extract(attr.urls, UNPACKED, attr.sha256.strip().lower(), "", attr.strip_prefix)
        return repository_ctx.path(UNPACKED)
    typed = attr.path.strip()
    if typed.startswith("~/"):
        typed = repository_ctx.getenv("HOME", "~") + typed[1:]
    path = repository_ctx.path(typed if typed.startswith("/") else "%s/%s" % (repository_ctx.workspace_root, typed))
    if not path.exists:
        fail("%s is not at %s. Correct its `path`." % (what, path))
    if path.is_dir:
        return path.get_child(attr.strip_prefix).realpath if attr.strip_prefix else path.realpath
    repository_ctx.watch(path)
    repository_ctx.extract(path, UNPACKED, attr.strip_prefix)
    return repository_ctx.path(UNPACKED)

def delete_unpacked(repository_ctx):
    """Deletes what origin_folder unpacked. An archive's folders may be read-only."""
    if repository_ctx.path(UNPACKED).exists:
        run(repository_ctx, "chmod", "-R", "u+w", UNPACKED)
        repository_ctx.delete(UNPACKED)
