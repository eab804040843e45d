"""Which QEMU is pinned, and what any QEMU has to emulate."""

load("//toolchain/cpu:table.bzl", "CPUS")

visibility("//tools/...")

_SUITE = "trixie"
_FILE = "qemu-user_1%3a10.0.13+ds-0+deb13u1_amd64.deb"
_SHA256 = "ca6ede739327a20ae5a3498230c8a3a9a072c586e131bc6bcc1201eb1725e336"

def _words(cpus):
    """Returns what the runner asks of QEMU for these CPUs, in qemu_probe.sh's words."""
    switches = [cpu.architecture.features[name].qemu for cpu in cpus for name in cpu.features]
    return " ".join(depset([cpu.qemu for cpu in cpus] + ["+" + switch for switch in switches if switch]).to_list())

def find_qemu_arguments(architecture):
    """Returns the arguments of find_qemu.sh for an architecture's row."""
    cpus = {key: cpu for key, cpu in CPUS.items() if cpu.architecture.name == architecture.name and cpu.emulated}

    # A QEMU without AVX is of no use. What else it lacks, the runner refuses for the CPUs that have it.
    essential = [cpus.get("x86-64-v3", cpus[architecture.baseline])]
    return ["qemu-" + architecture.name, _SUITE, _FILE, _SHA256, _words(essential), _words(cpus.values())]
