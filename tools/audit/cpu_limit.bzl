"""Names a configuration's CPU for the auditor."""

load("//toolchain/cpu:table.bzl", "CPUS")

visibility("//tools/...")

def cpu_limit(cpu):
    """Returns a CpuInfo as `--cpu` takes it, or None if the auditor does not decode its architecture."""
    if "audit" not in cpu.architecture.parts:
        return None
    return cpu.cpu if cpu.cpu in CPUS else "+".join([cpu.architecture.baseline] + cpu.features)
