"""Checks which architecture typed flags are taken for, on each kind of host, and what `native` is on Arm."""

load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES")
load("//toolchain/cpu:cpu_flags.bzl", "architecture_for", "native_features", "split_flags")

visibility("private")

# The text, the host, and the flags that come of it.
_CASES = [
    ("-march=Haswell", "aarch64", "-march=haswell"),
    ("-mAVX2", "aarch64", "-march=x86-64 -mavx2"),
    ("-mtune=znver3", "aarch64", "-march=x86-64 -mtune=znver3"),
    ("-march=native", "aarch64", "-mcpu=native"),
    ("-mstrict-align", "aarch64", "-mcpu=generic -mstrict-align"),
    ("-mcpu=Neoverse_N1", "x86_64", "-mcpu=neoverse-n1"),
    ("-march=neoverse-n1", "x86_64", "-mcpu=neoverse-n1"),
    ("-march=armv8-a", "x86_64", "-mcpu=generic"),
    ("-march=armv8.2-a", "x86_64", "-mcpu=generic -march=armv8.2-a"),
    ("-mcpu=native", "x86_64", "-march=native"),
    # Arm has a feature of this name, but no such flag.
    ("-mcrc32", "x86_64", "-march=x86-64 -mcrc32"),
]

_RASPBERRY_PI_4 = "processor\t: 0\nFeatures\t: fp asimd evtstrm crc32 cpuid\nCPU implementer\t: 0x41\n"

def _cpu_flags_test_impl(_ctx):
    problems = []
    for text, host, expected in _CASES:
        actual = " ".join(split_flags(architecture_for(text, ARCHITECTURES[host]), text))
        if actual != expected:
            problems.append("%s on %s gives %s, and not %s." % (text, host, actual, expected))
    on_pi = native_features(ARCHITECTURES["aarch64"], ["aes", "crc", "neon", "sha2"], _RASPBERRY_PI_4)
    if on_pi != ["neon", "crc"]:
        problems.append("A Raspberry Pi 4 gets %s." % on_pi)
    return [AnalysisTestResultInfo(success = not problems, message = "\n".join(problems))]

cpu_flags_test = rule(implementation = _cpu_flags_test_impl, analysis_test = True)
