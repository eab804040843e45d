"""The systems that marchkit brings: each architecture with each glibc. Code asks a system's row."""

load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES")

visibility(["//python", "//tests/...", "//toolchain/...", "//tools/export"])

BASELINE_GLIBC = "2.17"

# The versions that marchkit has sysroots for. With each are the CPUs that its copy of glibc needs.
GLIBCS = {
    "2.17": {},
    "2.28": {},
    # This one was built for RHEL 9.
    "2.34": {"x86_64": "x86-64-v2"},
}

def version_numbers(version):
    """Returns [2, 17] for "2.17"."""
    return [int(number) for number in version.split(".")]

def describe_system(architecture, glibc, is_own = False):
    """Returns a system's row.

    Args:
      architecture: A key of ARCHITECTURES.
      glibc: The version.
      is_own: Whether its C library is a project's own, and not one of marchkit's.
    """
    row = ARCHITECTURES[architecture]
    return struct(
        # Its repository is @marchkit_sysroot_NAME, and marchkit's lock third_party/conda/sysroot-NAME.lock.
        name = architecture + "-" + glibc,
        architecture = row,
        libc = "glibc",
        glibc = glibc,
        is_own = is_own,
        # The auditor's name for what its outputs may need.
        abi = "baseline" if glibc == BASELINE_GLIBC else "manylinux_" + glibc.replace(".", "_"),
        triple = architecture + "-conda-linux-gnu",
        # Paths from its root.
        loader = row.loader,
        library_folder = "lib64",
        # Where else its loader may look. It would find the host's libraries there, unless the emulator has its own.
        other_library_folders = ["lib/%s-linux-gnu" % architecture, "usr/lib"] if is_own else [],
        # Its glibc refuses to start on an older CPU than this.
        least_cpu = row.baseline if is_own else GLIBCS[glibc].get(architecture, row.baseline),
        # Whether its loader, when started by name, needs tools/emulate/init_once.c.
        initialises_twice = glibc == BASELINE_GLIBC,
    )

SYSTEMS = {system.name: system for system in [
    describe_system(architecture, glibc)
    for architecture in ARCHITECTURES
    for glibc in GLIBCS
]}
