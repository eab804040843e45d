"""The x86-64 features that a program can come to require, under Clang's names.

Features that only system code or explicit intrinsics use, such as XSAVEC,
RDRAND or AMX, are left out on purpose: requiring them would refuse a haswell
build on AMD Zen.
"""

load("//toolchain/cpu:features.bzl", "feature")

visibility("private")

def _feature(word, bit, implies = [], state = "none", **kwargs):
    """Describes a feature that CPUID reports. cpuid.h in toolchain/runtime/x86_64 lists the words and the states."""
    return feature(word = word, bit = bit, implies = implies, state = state, **kwargs)

FEATURES = {
    "sse3": _feature("1_ecx", 0, qemu = "pni"),
    "ssse3": _feature("1_ecx", 9, ["sse3"], qemu = "ssse3"),
    "sse4.1": _feature("1_ecx", 19, ["ssse3"], qemu = "sse4.1"),
    "sse4.2": _feature("1_ecx", 20, ["sse4.1"], qemu = "sse4.2"),
    "sse4a": _feature("ext_ecx", 6, ["sse3"], qemu = "sse4a"),
    "cx16": _feature("1_ecx", 13, macro = "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16", qemu = "cx16"),
    "sahf": _feature("ext_ecx", 0, macro = "__LAHF_SAHF__", qemu = "lahf-lm"),
    "popcnt": _feature("1_ecx", 23, qemu = "popcnt"),
    # QEMU 10 runs LZCNT as BSR unless the CPU has BMI too, which barcelona has not.
    "lzcnt": _feature("ext_ecx", 5, qemu = "abm", qemu_needs = ["bmi"]),
    "movbe": _feature("1_ecx", 22, qemu = "movbe"),
    "bmi": _feature("7_ebx", 3, qemu = "bmi1"),
    "bmi2": _feature("7_ebx", 8, qemu = "bmi2"),
    "tbm": _feature("ext_ecx", 21),
    "adx": _feature("7_ebx", 19, emitted = False, qemu = "adx"),
    "aes": _feature("1_ecx", 25, emitted = False, qemu = "aes"),
    "pclmul": _feature("1_ecx", 1, emitted = False, qemu = "pclmulqdq"),
    "sha": _feature("7_ebx", 29, emitted = False, qemu = "sha-ni"),
    "gfni": _feature("7_ecx", 8),
    "avx": _feature("1_ecx", 28, ["sse4.2"], "ymm", qemu = "avx"),
    "f16c": _feature("1_ecx", 29, ["avx"], "ymm", qemu = "f16c"),
    "fma": _feature("1_ecx", 12, ["avx"], "ymm", qemu = "fma"),
    "fma4": _feature("ext_ecx", 16, ["avx", "sse4a"], "ymm"),
    "xop": _feature("ext_ecx", 11, ["fma4"], "ymm"),
    "avx2": _feature("7_ebx", 5, ["avx"], "ymm", qemu = "avx2"),
    "vaes": _feature("7_ecx", 9, ["aes", "avx2"], "ymm", emitted = False, qemu = "vaes"),
    "vpclmulqdq": _feature("7_ecx", 10, ["pclmul", "avx"], "ymm", emitted = False),
    "avxvnni": _feature("7_1_eax", 4, ["avx2"], "ymm"),
    "avxifma": _feature("7_1_eax", 23, ["avx2"], "ymm"),
    "avxvnniint8": _feature("7_1_edx", 4, ["avx2"], "ymm"),
    "avxneconvert": _feature("7_1_edx", 5, ["avx2"], "ymm"),
    "avxvnniint16": _feature("7_1_edx", 10, ["avx2"], "ymm"),
    "avx512f": _feature("7_ebx", 16, ["avx2", "f16c", "fma"], "zmm"),
    "avx512cd": _feature("7_ebx", 28, ["avx512f"], "zmm"),
    "avx512bw": _feature("7_ebx", 30, ["avx512f"], "zmm"),
    "avx512dq": _feature("7_ebx", 17, ["avx512f"], "zmm"),
    "avx512vl": _feature("7_ebx", 31, ["avx512f"], "zmm"),
    "avx512ifma": _feature("7_ebx", 21, ["avx512f"], "zmm"),
    "avx512vbmi": _feature("7_ecx", 1, ["avx512bw"], "zmm"),
    "avx512vbmi2": _feature("7_ecx", 6, ["avx512bw"], "zmm"),
    "avx512vnni": _feature("7_ecx", 11, ["avx512f"], "zmm"),
    "avx512bitalg": _feature("7_ecx", 12, ["avx512bw"], "zmm"),
    "avx512vpopcntdq": _feature("7_ecx", 14, ["avx512f"], "zmm"),
    "avx512bf16": _feature("7_1_eax", 5, ["avx512bw"], "zmm"),
    "avx512fp16": _feature("7_edx", 23, ["avx512bw"], "zmm"),
    "avx10.2": _feature("avx10", 2, ["avx512fp16"], "zmm"),
    "apxf": _feature("7_1_edx", 21, state = "apx", macro = "__APX_F__"),
}

def flag_name(feature):
    """Returns what follows -m for a feature as LLVM names it. The flags for vector widths are deprecated."""
    return feature.removesuffix("-256").removesuffix("-512").replace("egpr", "apxf")
