"""Knows which CPUs can be emulated."""

load("//toolchain/cpu:table.bzl", "CPUS")

# As in tools/emulate/qemu_cpu.cc. //tests/tools/matrix:cpus_test holds the two together.
_EMULATED = "adx aes avx avx2 bmi bmi2 cx16 f16c fma lzcnt movbe pclmul popcnt sahf sha sse3 sse4.1 sse4.2 sse4a ssse3 vaes".split(" ")

def needs_hardware(cpu):
    """Returns whether QEMU cannot model a CPU of the table."""
    features = CPUS[cpu].features if cpu in CPUS else []
    return any([name not in _EMULATED for name in features]) or ("lzcnt" in features and "bmi" not in features)
