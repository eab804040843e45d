"""The systems that this project can build for: marchkit's, and its own.

Repository rules load table.bzl instead, since they run before the project's choices exist.
"""

load("@marchkit_choices//:choices.bzl", "CHOICES", "repository_label")
load("//toolchain/cpu:host.bzl", "HOST")
load(":table.bzl", "BASELINE_GLIBC", "SYSTEMS", "describe_system", "version_numbers")

visibility("//toolchain/...")

_OWN = [describe_system(is_own = True, **sysroot) for sysroot in CHOICES["sysroots"]]

OFFERED_SYSTEMS = SYSTEMS | {system.name: system for system in _OWN}

def _glibcs(systems):
    return sorted({system.glibc: None for system in systems}, key = version_numbers)

OFFERED_GLIBCS = _glibcs(OFFERED_SYSTEMS.values())

TOOL_GLIBCS = _glibcs([system for system in OFFERED_SYSTEMS.values() if system.architecture.name == HOST.name])

DEFAULT_GLIBC = _OWN[0].glibc if _OWN else BASELINE_GLIBC

def sysroot_label(system, name):
    """Returns the label of a target in the repository of a system's row."""
    return repository_label("@marchkit_sysroot_%s//:%s" % (system.name, name))
