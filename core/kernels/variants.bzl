"""The sources and flags of each variant of the kernels."""

visibility("//tests/...")

def _here(*names):
    return [Label(":" + name) for name in names]

X86_64_CPUS = ["x86-64", "sandybridge", "ivybridge", "haswell", "skylake-avx512"]
CPUS = X86_64_CPUS + ["neoverse-n1", "neoverse-v1"]

SRCS = _here(
    "convert.cc",
    "datapath.h",
    "dot_norms.cc",
    "elementwise.h",
    "f16_shifted.h",
    "formats.h",
    "partial_sums.h",
    "reduce.cc",
    "scalable.h",
    "scale.cc",
    "scale_integers.h",
    "streaming.h",
    "variant.cc",
    "vector.h",
) + select({
    Label("//toolchain/cpu:has_f16c"): _here("f16_hardware.h"),
    Label("@platforms//cpu:aarch64"): _here("aarch64/sve.cc", "f16_hardware.h"),
    "//conditions:default": _here("f16_software.h"),
})

COPTS = [
    # A fused multiply-add rounds differently, and only some CPUs have one.
    "-ffp-contract=off",
    "-fno-exceptions",
    # A table would take a line of the data cache from the arrays.
    "-fno-jump-tables",
]

# The kernels use none of these, and a virtual machine may hide them. Without them the gates of haswell and
# skylake-avx512 are x86-64-v3 and x86-64-v4, while the variants keep their names and their tuning.
_UNUSED_FEATURES = ["-mno-adx", "-mno-aes", "-mno-pclmul"]

# Likewise, this lets the later Neoverses have neoverse-v1's variant. Clang has no -mno-sha3.
_WITHOUT_SHA3 = ["-Xclang=-target-feature", "-Xclang=-sha3"]

def variant_copts(name, vector_bytes):
    return [
        "-DMARCHKIT_VARIANT=" + name,
        "-DMARCHKIT_VECTOR_BYTES=%d" % vector_bytes,
        # Clang would otherwise split 512-bit vectors in two.
        "-mprefer-vector-width=%d" % (8 * vector_bytes),
    ]

# Each key holds all the features of the one before it for its architecture, so select() takes the last that matches.
VARIANT_COPTS = select({
    "//conditions:default": variant_copts("x86-64", 16),
    Label("@platforms//cpu:aarch64"): variant_copts("armv8-a", 16),
    Label("//toolchain/cpu:has_fp16"): variant_copts("neoverse-n1", 16),
    Label("//toolchain/cpu:has_sve"): variant_copts("neoverse-v1", 16) + _WITHOUT_SHA3,
    Label("//toolchain/cpu:has_avx"): variant_copts("sandybridge", 32),
    Label("//toolchain/cpu:has_f16c"): variant_copts("ivybridge", 32),
    Label("//toolchain/cpu:at_least_x86-64-v3"): variant_copts("haswell", 32),
    Label("//toolchain/cpu:at_least_x86-64-v4"): variant_copts("skylake-avx512", 64),
}) + select({Label("@platforms//cpu:x86_64"): _UNUSED_FEATURES, "//conditions:default": []})
