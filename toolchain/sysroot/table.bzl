"""The systems that can be built for: each architecture with each glibc."""

ARCHITECTURES = ["x86_64", "aarch64"]

# Each glibc, with the name under which the auditor knows its ceilings.
GLIBCS = {"2.17": "baseline", "2.28": "manylinux_2_28", "2.34": "manylinux_2_34"}

BASELINE_GLIBC = "2.17"

SYSROOTS = [
    struct(architecture = architecture, glibc = glibc, name = architecture + "-" + glibc)
    for architecture in ARCHITECTURES
    for glibc in GLIBCS
]

def triple(architecture):
    return architecture + "-conda-linux-gnu"
