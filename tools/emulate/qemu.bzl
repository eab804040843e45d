"""Which QEMU is pinned, and what any QEMU has to emulate."""

load("//toolchain/cpu:table.bzl", "CPUS")

visibility("//tools/...")

_SUITE = "trixie"
_FILE = "qemu-user_1%3a10.0.13+ds-0+deb13u1_{}.deb"

# By Debian's name for the host.
_SHA256 = {
    "amd64": "ca6ede739327a20ae5a3498230c8a3a9a072c586e131bc6bcc1201eb1725e336",
    "arm64": "c73711af02b97cd5e2667e735d9c06890c57165517110ca4e646c95a7083158d",
}

def _words(cpus):
    """Returns what the runner asks of QEMU for these CPUs, in qemu_probe.sh's words."""
    switches = [cpu.architecture.features[name].qemu for cpu in cpus for name in cpu.features]
    return " ".join(depset([cpu.qemu for cpu in cpus] + ["+" + switch for switch in switches if switch]).to_list())

def find_qemu_arguments(architecture, host):
    """Returns the arguments of find_qemu.sh.

    Args:
      architecture: The row of the one to emulate.
      host: That of the one that QEMU runs on.

    Returns:
      A list of words.
    """
    cpus = {key: cpu for key, cpu in CPUS.items() if cpu.architecture.name == architecture.name and cpu.emulated}

    # A QEMU without AVX is of no use. What else it lacks, the runner refuses for the CPUs that have it.
    essential = [cpus.get("x86-64-v3", cpus[architecture.baseline])]
    pin = [_SUITE, _FILE.format(host.debian_name), _SHA256[host.debian_name]]
    return ["qemu-" + architecture.name] + pin + [_words(essential), _words(cpus.values())]
