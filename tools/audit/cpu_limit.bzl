"""Names a configuration's CPU for the auditor."""

load("//toolchain/cpu:table.bzl", "CPUS")

visibility("//tools/...")

def cpu_limit(cpu):
    """Returns a CpuInfo as `--cpu` takes it."""
    return cpu.cpu if cpu.cpu in CPUS else "+".join([cpu.architecture.baseline] + cpu.features)
