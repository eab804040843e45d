"""The CPU table. Configs, platforms, settings and the run-time code all come from it."""

load(":features.bzl", "with_implied")
load(":names.bzl", "squash")

def _cpu(vendor, qemu, features, extras = []):
    """Describes a CPU.

    Args:
      vendor: "intel", "amd", or "" for a level of the x86-64 psABI.
      qemu: The closest model in QEMU. The emulator sets the features itself.
      features: Its required features; those that they imply can be left out.
      extras: Instruction sets that it has but that no build requires. Only the auditor uses them.

    Returns:
      A struct of the arguments, with the features completed.
    """
    return struct(vendor = vendor, qemu = qemu, features = with_implied(features), extras = extras)

_V2 = ["sse4.2", "cx16", "sahf", "popcnt"]
_V3 = _V2 + ["avx2", "f16c", "fma", "bmi", "bmi2", "lzcnt", "movbe"]
_AVX512 = ["avx512cd", "avx512bw", "avx512dq", "avx512vl"]
_SKYLAKE = _V3 + ["pclmul", "adx", "aes"]
_CANNONLAKE = _SKYLAKE + _AVX512 + ["sha", "avx512ifma", "avx512vbmi"]
_ICELAKE = _CANNONLAKE + ["gfni", "vaes", "vpclmulqdq", "avx512vbmi2", "avx512vnni", "avx512bitalg", "avx512vpopcntdq"]
_BDVER1 = _V2 + ["xop", "lzcnt", "aes", "pclmul"]
_BDVER2 = _BDVER1 + ["f16c", "fma", "bmi", "tbm"]
_ZEN = _SKYLAKE + ["sse4a", "sha"]
_ZEN4 = _ZEN + _ICELAKE + ["avx512bf16"]

# Each line of CPUs runs from old to new.
CPUS = {
    "x86-64": _cpu("", "qemu64", []),
    "x86-64-v2": _cpu("", "Nehalem", _V2),
    "x86-64-v3": _cpu("", "Haswell", _V3),
    "x86-64-v4": _cpu("", "Skylake-Server", _V3 + _AVX512),
    "nocona": _cpu("intel", "kvm64", ["sse3", "cx16"]),
    "core2": _cpu("intel", "Conroe", ["ssse3", "cx16", "sahf"]),
    "nehalem": _cpu("intel", "Nehalem", _V2),
    "westmere": _cpu("intel", "Westmere", _V2 + ["pclmul"]),
    "sandybridge": _cpu("intel", "SandyBridge", _V2 + ["pclmul", "avx"]),
    "ivybridge": _cpu("intel", "IvyBridge", _V2 + ["pclmul", "f16c"]),
    "haswell": _cpu("intel", "Haswell", _V3 + ["pclmul"]),
    "broadwell": _cpu("intel", "Broadwell", _V3 + ["pclmul", "adx"]),
    "skylake": _cpu("intel", "Skylake-Client", _SKYLAKE),
    "skylake-avx512": _cpu("intel", "Skylake-Server", _SKYLAKE + _AVX512),
    "cannonlake": _cpu("intel", "Skylake-Server", _CANNONLAKE),
    "cascadelake": _cpu("intel", "Cascadelake-Server", _SKYLAKE + _AVX512 + ["avx512vnni"]),
    "icelake-server": _cpu("intel", "Icelake-Server", _ICELAKE),
    "sapphirerapids": _cpu("intel", "Icelake-Server", _ICELAKE + ["avxvnni", "avx512bf16", "avx512fp16"], ["amx-bf16", "amx-int8", "amx-tile"]),
    "silvermont": _cpu("intel", "Westmere", _V2 + ["pclmul", "movbe"]),
    "goldmont": _cpu("intel", "Denverton", _V2 + ["pclmul", "movbe", "aes", "sha"]),
    "k8": _cpu("amd", "Opteron_G1", [], ["3dnow"]),
    "k8-sse3": _cpu("amd", "Opteron_G2", ["sse3"], ["3dnow"]),
    "barcelona": _cpu("amd", "Opteron_G3", ["sse4a", "cx16", "sahf", "popcnt", "lzcnt"], ["3dnow"]),
    "bdver1": _cpu("amd", "Opteron_G4", _BDVER1),
    "bdver2": _cpu("amd", "Opteron_G5", _BDVER2),
    "bdver4": _cpu("amd", "Opteron_G5", _BDVER2 + _V3),
    "znver1": _cpu("amd", "EPYC", _ZEN),
    "znver2": _cpu("amd", "EPYC-Rome", _ZEN),
    "znver3": _cpu("amd", "EPYC-Milan", _ZEN + ["vaes", "vpclmulqdq"]),
    "znver4": _cpu("amd", "EPYC-Milan", _ZEN4),
    "znver5": _cpu("amd", "EPYC-Milan", _ZEN4 + ["avxvnni"], ["avx512vp2intersect"]),
}

def _arm_cpu(vendor, qemu, mcpu, features):
    """Describes an Arm CPU. Its features serve select() alone: nothing checks them at run time."""
    return struct(vendor = vendor, qemu = qemu, mcpu = mcpu, features = features)

_NEOVERSE_N1 = ["crc32", "lse", "dotprod"]

ARM_FEATURES = _NEOVERSE_N1 + ["sve", "bf16", "i8mm"]

ARM_CPUS = {
    "armv8-a": _arm_cpu("", "cortex-a53", "generic", []),
    "neoverse-n1": _arm_cpu("arm", "neoverse-n1", "neoverse-n1", _NEOVERSE_N1),
    "neoverse-v1": _arm_cpu("arm", "neoverse-v1", "neoverse-v1", ARM_FEATURES),
}

# Clang refuses prescott for 64-bit code; nocona is its 64-bit form.
ALIASES = {"prescott": "nocona"}

# Every accepted name of an x86-64 CPU, with the CPU that it stands for.
NAMES = {name: name for name in CPUS} | ALIASES

BASELINE = "x86-64"

ARM_BASELINE = "armv8-a"

_BY_SQUASHED_NAME = {squash(name): cpu for name, cpu in NAMES.items()}

def find_cpu(text):
    """Returns the table's name for an x86-64 CPU as someone typed it, or None."""
    return _BY_SQUASHED_NAME.get(squash(text))

def find_arm_cpu(text):
    """The same for an Arm CPU."""
    return {squash(name): name for name in ARM_CPUS}.get(squash(text))
