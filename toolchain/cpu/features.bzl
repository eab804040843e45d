"""The x86-64 features that a program can come to require, under Clang's names.

Features that only system code or explicit intrinsics use, such as XSAVEC,
RDRAND or AMX, are left out on purpose: requiring them would refuse a haswell
build on AMD Zen.
"""

def _feature(word, bit, implies = [], state = "none", emitted = True, macro = None):
    """Describes a feature.

    Args:
      word: The CPUID register that reports it; see toolchain/runtime/cpu_detect.h.
      bit: Its bit there.
      implies: The features that `-m` of this one turns on, all listed before it.
      state: The registers that the operating system must save for it.
      emitted: Whether the compiler uses it unasked, rather than for intrinsics alone.
      macro: Clang's macro for it, where that is not its name in capitals.

    Returns:
      A struct of the arguments.
    """
    return struct(word = word, bit = bit, implies = implies, state = state, emitted = emitted, macro = macro)

FEATURES = {
    "sse3": _feature("1_ecx", 0),
    "ssse3": _feature("1_ecx", 9, ["sse3"]),
    "sse4.1": _feature("1_ecx", 19, ["ssse3"]),
    "sse4.2": _feature("1_ecx", 20, ["sse4.1"]),
    "sse4a": _feature("ext_ecx", 6, ["sse3"]),
    "cx16": _feature("1_ecx", 13, macro = "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16"),
    "sahf": _feature("ext_ecx", 0, macro = "__LAHF_SAHF__"),
    "popcnt": _feature("1_ecx", 23),
    "lzcnt": _feature("ext_ecx", 5),
    "movbe": _feature("1_ecx", 22),
    "bmi": _feature("7_ebx", 3),
    "bmi2": _feature("7_ebx", 8),
    "tbm": _feature("ext_ecx", 21),
    "adx": _feature("7_ebx", 19, emitted = False),
    "aes": _feature("1_ecx", 25, emitted = False),
    "pclmul": _feature("1_ecx", 1, emitted = False),
    "sha": _feature("7_ebx", 29, emitted = False),
    "gfni": _feature("7_ecx", 8),
    "avx": _feature("1_ecx", 28, ["sse4.2"], "ymm"),
    "f16c": _feature("1_ecx", 29, ["avx"], "ymm"),
    "fma": _feature("1_ecx", 12, ["avx"], "ymm"),
    "fma4": _feature("ext_ecx", 16, ["avx", "sse4a"], "ymm"),
    "xop": _feature("ext_ecx", 11, ["fma4"], "ymm"),
    "avx2": _feature("7_ebx", 5, ["avx"], "ymm"),
    "vaes": _feature("7_ecx", 9, ["aes", "avx2"], "ymm", emitted = False),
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

def identifier(name):
    """Returns a feature's name as part of a C identifier: "SSE4_1"."""
    return name.upper().replace(".", "_")

def macro(name):
    """Returns the macro that Clang defines when a feature is on."""
    return FEATURES[name].macro or "__%s__" % identifier(name)

def with_implied(names):
    """Completes a list of features.

    Args:
      names: Some features.

    Returns:
      Those and all that they imply, in the order of FEATURES.
    """
    wanted = {name: None for name in names}
    for name in reversed(FEATURES.keys()):
        if name in wanted:
            wanted.update({implied: None for implied in FEATURES[name].implies})
    return [name for name in FEATURES if name in wanted]

def mask(names):
    """Returns features as a C literal of the type marchkit_features."""
    bits = "".join(["1" if name in names else "0" for name in reversed(FEATURES.keys())])
    return "0x%xull" % int(bits, 2)
