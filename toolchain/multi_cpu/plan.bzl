"""The part of the engine's plan that comes from the CPU table. main.cc describes it."""

load("//toolchain/cpu:features.bzl", "emitted", "mask")

visibility("//toolchain/...")

def table_entries(floor, cpus):
    """Describes the CPUs.

    Args:
      floor: The CpuInfo of the build's own CPU.
      cpus: Those of the CPUs that may have variants, of the same architecture.

    Returns:
      Entries of a plan.
    """
    architecture = floor.architecture
    entries = [
        ("architecture", architecture.name),
        ("feature", architecture.features.keys()),
        ("emitted", mask(architecture, emitted(architecture, architecture.features))),
        ("floor", mask(architecture, floor.features)),
    ]
    for cpu in cpus:
        entries += [("known_cpu", cpu.cpu), ("needs", mask(architecture, cpu.features))]
    return entries
