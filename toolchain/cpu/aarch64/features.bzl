"""The features of 64-bit Arm that builds require and that dispatch can tell apart.

Memory tagging, random numbers and the older cryptographic instructions are not among them. Clang turns some on for a
CPU, but never emits them unasked, and machines of that name lack or hide them.
"""

load("//toolchain/cpu:features.bzl", "feature")

visibility("private")

def _feature(word, bit, macro, qemu = "", **kwargs):
    """Describes a feature that Linux reports in AT_HWCAP or AT_HWCAP2. QEMU's models have each that they should."""
    return feature(word = word, bit = bit, macro = "__ARM_FEATURE_" + macro, qemu = qemu, **kwargs)

FEATURES = {
    "crc32": _feature("hwcap", 7, "CRC32", emitted = False),
    "lse": _feature("hwcap", 8, "ATOMICS"),
    "rdm": _feature("hwcap", 12, "QRDMX"),
    "rcpc": _feature("hwcap", 15, "RCPC"),
    "fp16": _feature("hwcap", 10, "FP16_VECTOR_ARITHMETIC"),
    "dotprod": _feature("hwcap", 20, "DOTPROD"),
    "jscvt": _feature("hwcap", 13, "JCVT", emitted = False),
    "fcma": _feature("hwcap", 14, "COMPLEX"),
    "fp16fml": _feature("hwcap", 23, "FP16_FML", implies = ["fp16"]),
    "sha3": _feature("hwcap", 17, "SHA3"),
    "sve": _feature("hwcap", 22, "SVE", implies = ["fp16"]),
    "bf16": _feature("hwcap2", 14, "BF16"),
    "i8mm": _feature("hwcap2", 13, "MATMUL_INT8"),
    "frint": _feature("hwcap2", 8, "FRINT"),
    "sve2": _feature("hwcap2", 1, "SVE2", implies = ["sve"]),
    "mops": _feature("hwcap2", 43, "MOPS"),
    "cssc": _feature("hwcap2", 34, "CSSC", qemu = None),
}

# LLVM's names of features, and the kernel's in /proc/cpuinfo. Clang's -mcpu=native has all that the CPU's model may
# have, such as AES on a Raspberry Pi 4, or SVE where a hypervisor hides it.
CPUINFO_NAMES = {name: name for name in "aes bf16 cssc i8mm mops mte sha2 sha3 sm4 sve sve2".split(" ")} | {
    "complxnum": "fcma",
    "crc": "crc32",
    "dotprod": "asimddp",
    "fp16fml": "asimdfhm",
    "fullfp16": "asimdhp",
    "jsconv": "jscvt",
    "lse": "atomics",
    "rand": "rng",
    "rcpc": "lrcpc",
    "rdm": "asimdrdm",
}

_FLAG_NAMES = {"complxnum": "fcma", "fullfp16": "fp16", "jsconv": "jscvt", "mte": "memtag", "rand": "rng"}

def flag_name(feature):
    """Returns what follows the plus in -mcpu for a feature as LLVM names it."""
    return _FLAG_NAMES.get(feature, feature)
