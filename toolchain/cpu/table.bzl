"""The CPU table. Configs, platforms, settings and the run-time code all come from it."""

load(":architectures.bzl", "ARCHITECTURES")
load(":features.bzl", "is_emulated", "rank", "with_implied")
load(":names.bzl", "squash")

visibility("//...")

def _cpu(architecture, vendor, qemu, features, extras = [], clang = None):
    """Describes a CPU.

    Args:
      architecture: A key of ARCHITECTURES.
      vendor: "intel", "amd", "arm", or "" for a level that several vendors' CPUs meet.
      qemu: The closest model in QEMU. The emulator switches single features on and off itself.
      features: Its required features; those that they imply can be left out.
      extras: Instruction sets that it has but that no build requires. Only the auditor uses them.
      clang: Clang's name for it, where that is not the table's.

    Returns:
      A struct of the arguments, with the architecture's row and the completed features, and these:
        emulated: Whether QEMU can run its code.
        rank: Higher for a more capable CPU.
    """
    architecture = ARCHITECTURES[architecture]
    features = with_implied(architecture, features)
    return struct(
        architecture = architecture,
        vendor = vendor,
        qemu = qemu,
        features = features,
        extras = extras,
        clang = clang,
        emulated = is_emulated(architecture, features),
        rank = rank(architecture, features),
    )

_V2 = ["sse4.2", "cx16", "sahf", "popcnt"]
_V3 = _V2 + ["avx2", "f16c", "fma", "bmi", "bmi2", "lzcnt", "movbe"]
_AVX512 = ["avx512cd", "avx512bw", "avx512dq", "avx512vl"]
_SKYLAKE = _V3 + ["pclmul", "adx", "aes"]
_CANNONLAKE = _SKYLAKE + _AVX512 + ["sha", "avx512ifma", "avx512vbmi"]
_ICELAKE = _CANNONLAKE + ["gfni", "vaes", "vpclmulqdq", "avx512vbmi2", "avx512vnni", "avx512bitalg", "avx512vpopcntdq"]
_SAPPHIRE_RAPIDS = _ICELAKE + ["avxvnni", "avx512bf16", "avx512fp16"]
_AMX = ["amx-bf16", "amx-int8", "amx-tile"]

# Clang gives these Key Locker too. It is not among their extras, since Linux leaves it switched off.
_ALDER_LAKE = _SKYLAKE + ["sha", "gfni", "vaes", "vpclmulqdq", "avxvnni"]
_ARROW_LAKE = _ALDER_LAKE + ["avxifma", "avxvnniint8", "avxneconvert"]
_BDVER1 = _V2 + ["xop", "lzcnt", "aes", "pclmul"]
_BDVER2 = _BDVER1 + ["f16c", "fma", "bmi", "tbm"]
_ZEN = _SKYLAKE + ["sse4a", "sha"]
_ZEN4 = _ZEN + _ICELAKE + ["avx512bf16"]
_ARM_CRYPTO = ["aes", "sha2"]
_NEOVERSE_N1 = ["crc32", "lse", "rdm", "rcpc", "fp16", "dotprod"]
_WITH_SVE = _NEOVERSE_N1 + ["jscvt", "fcma", "fp16fml", "sve", "bf16", "i8mm"]
_NEOVERSE_N2 = _WITH_SVE + ["frint", "sve2"]

# Each line of CPUs runs from old to new.
CPUS = {
    "x86-64": _cpu("x86_64", "", "qemu64", []),
    "x86-64-v2": _cpu("x86_64", "", "Nehalem", _V2),
    "x86-64-v3": _cpu("x86_64", "", "Haswell", _V3),
    "x86-64-v4": _cpu("x86_64", "", "Skylake-Server", _V3 + _AVX512),
    "nocona": _cpu("x86_64", "intel", "kvm64", ["sse3", "cx16"]),
    "core2": _cpu("x86_64", "intel", "Conroe", ["ssse3", "cx16", "sahf"]),
    "nehalem": _cpu("x86_64", "intel", "Nehalem", _V2),
    "westmere": _cpu("x86_64", "intel", "Westmere", _V2 + ["pclmul"]),
    "sandybridge": _cpu("x86_64", "intel", "SandyBridge", _V2 + ["pclmul", "avx"]),
    "ivybridge": _cpu("x86_64", "intel", "IvyBridge", _V2 + ["pclmul", "f16c"]),
    "haswell": _cpu("x86_64", "intel", "Haswell", _V3 + ["pclmul"]),
    "broadwell": _cpu("x86_64", "intel", "Broadwell", _V3 + ["pclmul", "adx"]),
    "skylake": _cpu("x86_64", "intel", "Skylake-Client", _SKYLAKE),
    "skylake-avx512": _cpu("x86_64", "intel", "Skylake-Server", _SKYLAKE + _AVX512),
    "cannonlake": _cpu("x86_64", "intel", "Skylake-Server", _CANNONLAKE),
    "cascadelake": _cpu("x86_64", "intel", "Cascadelake-Server", _SKYLAKE + _AVX512 + ["avx512vnni"]),
    "icelake-server": _cpu("x86_64", "intel", "Icelake-Server", _ICELAKE),
    "sapphirerapids": _cpu("x86_64", "intel", "Icelake-Server", _SAPPHIRE_RAPIDS, _AMX),
    "graniterapids": _cpu("x86_64", "intel", "Icelake-Server", _SAPPHIRE_RAPIDS, _AMX + ["amx-fp16"]),
    "silvermont": _cpu("x86_64", "intel", "Westmere", _V2 + ["pclmul", "movbe"]),
    "goldmont": _cpu("x86_64", "intel", "Denverton", _V2 + ["pclmul", "movbe", "aes", "sha"]),
    "alderlake": _cpu("x86_64", "intel", "Skylake-Client", _ALDER_LAKE),
    "arrowlake": _cpu("x86_64", "intel", "Skylake-Client", _ARROW_LAKE),
    "sierraforest": _cpu("x86_64", "intel", "Skylake-Client", _ARROW_LAKE),
    "k8": _cpu("x86_64", "amd", "Opteron_G1", [], ["3dnow"]),
    "k8-sse3": _cpu("x86_64", "amd", "Opteron_G2", ["sse3"], ["3dnow"]),
    "barcelona": _cpu("x86_64", "amd", "Opteron_G3", ["sse4a", "cx16", "sahf", "popcnt", "lzcnt"], ["3dnow"]),
    "bdver1": _cpu("x86_64", "amd", "Opteron_G4", _BDVER1),
    "bdver2": _cpu("x86_64", "amd", "Opteron_G5", _BDVER2),
    "bdver4": _cpu("x86_64", "amd", "Opteron_G5", _BDVER2 + _V3),
    "znver1": _cpu("x86_64", "amd", "EPYC", _ZEN),
    "znver2": _cpu("x86_64", "amd", "EPYC-Rome", _ZEN),
    "znver3": _cpu("x86_64", "amd", "EPYC-Milan", _ZEN + ["vaes", "vpclmulqdq"]),
    "znver4": _cpu("x86_64", "amd", "EPYC-Milan", _ZEN4),
    "znver5": _cpu("x86_64", "amd", "EPYC-Milan", _ZEN4 + ["avxvnni"], ["avx512vp2intersect"]),
    "armv8-a": _cpu("aarch64", "", "cortex-a53", [], clang = "generic"),
    # A Raspberry Pi 4 has no cryptographic instructions.
    "cortex-a72": _cpu("aarch64", "arm", "cortex-a72", ["crc32"], clang = "cortex-a72+nocrypto"),
    "neoverse-n1": _cpu("aarch64", "arm", "neoverse-n1", _NEOVERSE_N1, _ARM_CRYPTO),
    "neoverse-v1": _cpu("aarch64", "arm", "neoverse-v1", _WITH_SVE + ["sha3"], _ARM_CRYPTO + ["sm4"]),
    "neoverse-n2": _cpu("aarch64", "arm", "neoverse-n2", _NEOVERSE_N2, _ARM_CRYPTO + ["sve2-bitperm"]),
    "neoverse-v2": _cpu("aarch64", "arm", "neoverse-n2", _NEOVERSE_N2, _ARM_CRYPTO + ["sve2-bitperm"]),
}

# Clang refuses prescott for 64-bit code; nocona is its 64-bit form.
ALIASES = {"prescott": "nocona"}

# Every accepted name, with the CPU that it stands for.
NAMES = {name: name for name in CPUS} | ALIASES

_BY_SQUASHED_NAME = {squash(name): cpu for name, cpu in NAMES.items()}

def cpus_of(architecture):
    """Returns the rows of one architecture, by name."""
    return {name: cpu for name, cpu in CPUS.items() if cpu.architecture.name == architecture.name}

def find_cpu(text, among = CPUS):
    """Returns the table's name for a CPU as someone typed it, or None if it is not one of `among`."""
    name = _BY_SQUASHED_NAME.get(squash(text))
    return name if name in among else None
