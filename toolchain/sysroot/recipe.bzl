"""Writes the steps by which make.sh turns a system's packages and the overlay into a sysroot."""

load("//toolchain/sysroot/overlay:table.bzl", "changes_for", "compile_flags")

visibility(["//toolchain/...", "//tools/export"])

def _calls(change, path, flags, sources):
    compile = [["set_flags"] + flags + change.flags, ["compile"] + sources]
    if change.kind == "add":
        return compile + [["add", path] + ([change.old_suffix] if change.old_suffix else [])]
    if change.kind == "edit":
        return compile + [["edit", path, change.member] + ["%s=%s" % pair for pair in change.renames.items()]]
    if change.kind == "replace":
        return compile + [["replace", path]]
    if change.kind == "patch":
        return [["apply_patches", path, source] for source in sources]
    return [[{"copy": "copy", "sed": "run_sed"}[change.kind], path, change.source]]

def recipe(system, gcc):
    """Lists the calls of make.sh's functions.

    Args:
      system: A system's row. A project's own glibc has to be in the folder already.
      gcc: The folder of the C++ runtime, in the packages and in the sysroot.

    Returns:
      The recipe's text.
    """
    architecture = system.architecture
    calls = [] if system.is_own else [["take_glibc", system.triple, system.library_folder, system.loader]]
    calls.append(["take_cxx_runtime", gcc])

    # glibc loads this to cancel a thread. Where there is GCC 4.8.5's, the emulator takes that.
    if "system_runtime" not in architecture.parts:
        calls.append(["take_unwinder", gcc, system.library_folder])
    flags = ["--no-default-config", "--target=" + system.triple, "--sysroot=."] + compile_flags(architecture)
    for change in changes_for(system):
        sources = [source.format(architecture = architecture.name) for source in getattr(change, "sources", [])]
        calls += _calls(change, change.path.format(gcc = gcc), flags, sources)

    # A repository rule cannot load Skylib's shell.quote.
    return "".join([" ".join(["'%s'" % word.replace("'", "'\\''") for word in call]) + "\n" for call in calls])
