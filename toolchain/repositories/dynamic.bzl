"""Reads what programs and shared libraries load."""

visibility("//toolchain/...")

def dynamic_names(repository_ctx, readelf, file):
    """Reads a file's dynamic section.

    Args:
      repository_ctx: The repository rule's context.
      readelf: The path or label of llvm-readelf.
      file: The file.

    Returns:
      A struct of its `soname` or None, and the sonames that it `needs`. None if it is not in ELF.
    """
    result = repository_ctx.execute([readelf, "--dynamic", file])
    if result.return_code:
        return None
    names = {"(NEEDED)": [], "(SONAME)": []}
    for line in result.stdout.splitlines():
        for tag, values in names.items():
            if tag in line:
                values.append(line.partition("[")[2].rpartition("]")[0])
    return struct(soname = (names["(SONAME)"] or [None])[0], needs = names["(NEEDED)"])

def loaded_from(repository_ctx, readelf, files, folder):
    """Finds the libraries of one folder that some files load, directly or not.

    Args:
      repository_ctx: The repository rule's context.
      readelf: The path or label of llvm-readelf.
      files: The programs or libraries.
      folder: The folder's path.

    Returns:
      The dynamic_names of each library, by the name under which it is loaded.
    """
    present = {path.basename: path for path in folder.readdir(watch = "no")}
    found = {}
    pending = [dynamic_names(repository_ctx, readelf, file) for file in files]
    for _ in range(len(files) + len(present)):
        names = pending.pop() if pending else None
        for name in names.needs if names else []:
            if name in present and name not in found:
                found[name] = dynamic_names(repository_ctx, readelf, present[name])
                pending.append(found[name])
    return found
