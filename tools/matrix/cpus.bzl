"""Reads a rule's `cpus`, and knows which of them can be emulated."""

load("//toolchain/cpu:table.bzl", "ARM_CPUS", "CPUS", "find_arm_cpu", "find_cpu")

# As in tools/emulate/qemu_cpu.cc. //tests/tools/matrix:cpus_test holds the two together.
_EMULATED = "adx aes avx avx2 bmi bmi2 cx16 f16c fma lzcnt movbe pclmul popcnt sahf sha sse3 sse4.1 sse4.2 sse4a ssse3 vaes".split(" ")

def needs_hardware(cpu):
    """Returns whether QEMU cannot model a CPU of the table."""
    features = CPUS[cpu].features if cpu in CPUS else []
    return any([name not in _EMULATED for name in features]) or ("lzcnt" in features and "bmi" not in features)

def find_cpus(label, cpus):
    """Checks the `cpus` of a macro.

    Args:
      label: The target, for messages.
      cpus: Names, as someone typed them.

    Returns:
      The table's names for them, each once.
    """
    if type(cpus) not in ["list", "tuple"]:
        fail("%s: `cpus` must be a list of names, without select()." % label)
    for cpu in cpus:
        if not (find_cpu(cpu) or find_arm_cpu(cpu)):
            fail("%s: %r in `cpus` names no CPU. Use any of: %s." % (label, cpu, ", ".join(CPUS | ARM_CPUS)))
    return {find_cpu(cpu) or find_arm_cpu(cpu): None for cpu in cpus}.keys()
