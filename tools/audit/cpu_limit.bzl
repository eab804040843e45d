"""Names a configuration's CPU for the auditor."""

load("//toolchain/cpu:table.bzl", "CPUS")

def cpu_limit(cpu):
    """Returns a CpuInfo as `--cpu` takes it, or None for Arm, which the auditor does not decode."""
    if cpu.cpu == "custom":
        return "+".join(["x86-64"] + cpu.features)
    return cpu.cpu if cpu.cpu in CPUS else None
