"""The names that a project may give to CPUs of its own."""

load(":names.bzl", "squash")
load(":table.bzl", "find_cpu")

visibility("//...")

_RESERVED = ["all", "custom", "env", "generic", "native"]

_LONGEST = 32

def own_name(text):
    """Returns a name as targets, files and symbols spell it: "Old_Fleet " gives "old-fleet"."""
    for separator in "_. \t\r\n".elems():
        text = text.replace(separator, "-")
    return "-".join([word for word in text.lower().split("-") if word])

def own_name_problem(text):
    """Judges a name.

    Args:
      text: The name, as someone typed it.

    Returns:
      Why a project cannot give it to a CPU, or None.
    """
    name = own_name(text)
    if find_cpu(name) or squash(name) in _RESERVED:
        return "marchkit already uses that name"
    if not name[:1].isalpha() or not name.replace("-", "").isalnum() or len(name) > _LONGEST:
        return "a name starts with a letter, and has up to %d letters, digits and hyphens" % _LONGEST
    return None
