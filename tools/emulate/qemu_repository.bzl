"""QEMU's user-mode emulator: Debian's static build, or else one on PATH that is good enough."""

load("//third_party:clients.bzl", "DEBIAN_ATTRS", "copy_from_debian", "run")
load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES")
load("//toolchain/cpu:table.bzl", "CPUS")

visibility("//tools/...")

_ADVICE = """\
There is no usable {name} on PATH either, so tests that need it are skipped. Set that mirror, or \
install qemu-user 7.2 or later (as on Debian 12, Ubuntu 24.04 and Fedora) and run `bazel shutdown`."""

def _words(cpus):
    """Returns what the runner asks of QEMU for these CPUs, in qemu_probe.sh's words."""
    switches = [cpu.architecture.features[name].qemu for cpu in cpus for name in cpu.features]
    return depset([cpu.qemu for cpu in cpus] + ["+" + switch for switch in switches if switch]).to_list()

def _qemu_repository_impl(repository_ctx):
    architecture = ARCHITECTURES[repository_ctx.attr.architecture]
    name = "qemu-" + architecture.name
    repository_ctx.symlink(Label(":qemu.BUILD"), "BUILD.bazel")
    problems = copy_from_debian(repository_ctx) or ""
    candidates = [repository_ctx.which(name), repository_ctx.which(name + "-static")]
    if not problems:
        candidates.insert(0, repository_ctx.path(name))

    # A QEMU without AVX is of no use. What else it lacks, the runner refuses for the CPUs that have it.
    cpus = {key: cpu for key, cpu in CPUS.items() if cpu.architecture.name == architecture.name and cpu.emulated}
    essential = _words([cpus.get("x86-64-v3", cpus[architecture.baseline])])
    for qemu in [candidate for candidate in candidates if candidate]:
        lacks = run(repository_ctx, "bash", Label(":qemu_probe.sh"), qemu, *_words(cpus.values()))
        missing = [word.lstrip("+") for word in lacks.splitlines() if word in essential]
        is_ours = qemu == repository_ctx.path(name)
        if not missing:
            if not is_ours:
                repository_ctx.symlink(qemu, name)
            repository_ctx.file("lacks", lacks, executable = False)
            return
        problems += "%s does not run, or cannot emulate %s.\n" % (qemu, ", ".join(missing))
        if is_ours:
            repository_ctx.delete(name)

    # buildifier: disable=print
    print("\n" + problems + _ADVICE.format(name = name))

qemu_repository = repository_rule(
    implementation = _qemu_repository_impl,
    attrs = DEBIAN_ATTRS | {"architecture": attr.string(mandatory = True)},
    environ = ["MARCHKIT_DEBIAN_MIRROR"],
    # Every new Bazel server looks again, in case QEMU has been installed since.
    local = True,
)
