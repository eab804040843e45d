"""Reads a macro's `cpus`."""

load(":table.bzl", "ARM_CPUS", "CPUS", "find_arm_cpu", "find_cpu")

def find_cpus(label, cpus, suggested = CPUS | ARM_CPUS):
    """Checks the `cpus` of a macro.

    Args:
      label: The target, for messages.
      cpus: Names, as someone typed them.
      suggested: The names that a message offers.

    Returns:
      The table's names for them, each once.
    """
    if type(cpus) not in ["list", "tuple"]:
        fail("%s: `cpus` must be a list of names, without select()." % label)
    for cpu in cpus:
        if not (find_cpu(cpu) or find_arm_cpu(cpu)):
            fail("%s: %r in `cpus` names no CPU. Use any of: %s." % (label, cpu, ", ".join(suggested)))
    return {find_cpu(cpu) or find_arm_cpu(cpu): None for cpu in cpus}.keys()
