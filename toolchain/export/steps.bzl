"""The installer's steps, as entries of a plan. install.cc describes them and the folders that they name."""

visibility(["//toolchain/...", "//tools/export"])

def variables(**values):
    """Gives each @NAME@ a value, in all the steps."""
    return [("set", "%s=%s" % pair) for pair in values.items()]

def copy(kind, path, source):
    """Copies to a path in the export. `kind` is file, program, folder, template or compiler."""
    return [("step", kind), ("to", "new/" + path), ("from", source)]

def link(path, target):
    """Makes a symbolic link in the export."""
    return [("step", "link"), ("to", "new/" + path), ("from", target)]

def write(path, text):
    """Appends to a file, which is in the export if its path starts with new/."""
    return [("step", "text"), ("to", path), ("from", text)]

def run(*words):
    """Runs a command."""
    return [("step", "run"), ("word", list(words))]
