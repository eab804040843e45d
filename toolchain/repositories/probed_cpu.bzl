"""CPUs that are given by flags, whose features only Clang can tell."""

load("//toolchain/cpu:architectures.bzl", "host_of")
load("//toolchain/cpu:cpu_flags.bzl", "architecture_for", "native_features", "split_flags", "vector_length_problem")
load("//toolchain/cpu:features.bzl", "macro")
load("//toolchain/cpu:table.bzl", "CPUS", "cpus_of", "find_cpu")

visibility("private")

_VARIABLE = "MARCHKIT_BUILD_ARCH_FLAGS"

# Clang defines every macro of the target before it reads this, and the
# function gets the target's CPU and features as attributes.
_PROBE = "void probe(void) {}\n"

def _refuse(source, cause):
    fail("\n%s: %s\n  Fix: %s" % (source.shown, cause, source.fix))

def _run_clang(repository_ctx, architecture, arguments):
    clang = repository_ctx.path(Label("@marchkit_llvm//:bin/clang"))
    target = "--target=%s-linux-gnu" % architecture.name
    return repository_ctx.execute([clang, "--no-default-config", target, "-Werror", "probe.c", "-o", "-"] + arguments)

def _clang(repository_ctx, source, architecture, arguments):
    result = _run_clang(repository_ctx, architecture, arguments)
    if result.return_code:
        _refuse(source, "Clang rejects these flags:\n" + result.stderr.strip())
    return result.stdout

def _target(repository_ctx, source, host, name):
    """Returns the CPU that Clang takes a name to mean, and its enabled features."""
    code = _clang(repository_ctx, source, host, [host.cpu_flag + name, "-S", "-emit-llvm"])
    cpu, features = [code.split('"%s"="' % key)[1].split('"')[0] for key in ["target-cpu", "target-features"]]
    return cpu, [feature[1:] for feature in features.split(",") if feature.startswith("+")]

def _resolve_native(repository_ctx, source, host, flags):
    """Replaces `native` by flags that mean the same on every machine."""
    is_native = flags[0] == host.cpu_flag + "native"
    if not is_native and "-mtune=native" not in flags:
        return flags
    cpu, actual = _target(repository_ctx, source, host, "native")
    flags = ["-mtune=" + cpu if flag == "-mtune=native" else flag for flag in flags]
    if not is_native:
        return flags

    # A hypervisor hides some of a model's features, and a model that Clang does not know has more.
    actual = native_features(host, actual, repository_ctx.execute(["cat", "/proc/cpuinfo"]).stdout)
    _, usual = _target(repository_ctx, source, host, cpu)
    named, changes = host.cpu_flag + cpu, []
    for name in [name for name in actual if name not in usual] + [name for name in usual if name not in actual]:
        changed = host.feature_flags(named, name, name in actual)

        # Not every one of LLVM's features has a flag, and a deprecated one fails too.
        if not _run_clang(repository_ctx, host, changed + ["-E"]).return_code:
            named, changes = changed[0], changes + [flag for flag in changed[1:] if flag not in changes]
    return [named] + changes + flags[1:]

def _table_name(architecture, march, features):
    """Returns the CPU with exactly these features, the one in -march if there are several."""
    same = [name for name, cpu in cpus_of(architecture).items() if cpu.features == features]
    return march if march in same else (same + ["custom"])[0]

def probe(repository_ctx, text, source):
    """Asks Clang what flags come to.

    Args:
      repository_ctx: The context of the repository that will describe the CPU.
      text: The flags, as someone typed them.
      source: For messages, a struct of where they were given, `shown`, and of the `fix` for a mistake.

    Returns:
      A struct of their `architecture`, of the cleaned `flags`, with the one that names the CPU first, and of the
      `features` that they turn on.
    """
    host = host_of(repository_ctx)
    architecture = architecture_for(text, host)
    flags = split_flags(architecture, text)
    for flag in flags:
        if not flag.startswith("-m"):
            cpu = find_cpu(flag)
            hint = "Write %s%s." % (CPUS[cpu].architecture.cpu_flag, cpu) if cpu else "Pass other flags with --copt."
            _refuse(source, "%r is not a -m flag. %s" % (flag, hint))
        if vector_length_problem(flag):
            _refuse(source, vector_length_problem(flag))
        if flag.endswith("=native") and architecture.name != host.name:
            _refuse(source, "`native` is this machine's %s CPU, and the other flags are for %s." % (
                host.title,
                architecture.title,
            ))
    repository_ctx.file("probe.c", _PROBE)
    flags = _resolve_native(repository_ctx, source, host, flags)
    macros = _clang(repository_ctx, source, architecture, ["-dM", "-E"] + flags).replace("\n", " ").split(" ")
    if "__LP64__" not in macros:
        _refuse(source, "marchkit builds only 64-bit code.")
    features = [name for name in architecture.features if macro(architecture, name) in macros]
    return struct(architecture = architecture, features = features, flags = flags)

def _probed_cpu_impl(repository_ctx):
    text = "-march=native" if repository_ctx.attr.origin == "native" else repository_ctx.getenv(_VARIABLE, "")
    if text.strip():
        found = probe(repository_ctx, text, struct(
            shown = "%s=%r" % (_VARIABLE, text),
            fix = "correct the variable (such as \"-march=sandybridge -mtune=broadwell\"), or unset it.",
        ))
        architecture = found.architecture
        named = found.flags[0].removeprefix(architecture.cpu_flag).partition("+")[0]
        name = _table_name(architecture, named, found.features)
        cpu = struct(name = name, features = found.features, flags = found.flags, origin = repository_ctx.attr.origin)
    else:
        architecture = host_of(repository_ctx)
        cpu = struct(name = architecture.baseline, features = [], flags = [], origin = "table")
    repository_ctx.file("cpu.bzl", "ARCHITECTURE = %r\nCPU = %r\n" % (architecture.name, cpu), executable = False)
    repository_ctx.symlink(Label(":probed_cpu.BUILD"), "BUILD.bazel")

probed_cpu = repository_rule(
    doc = "Holds `:platform` and `:cpu`, and the same facts as CPU in cpu.bzl.",
    implementation = _probed_cpu_impl,
    attrs = {"origin": attr.string(values = ["env", "native"])},
    # Every new Bazel server probes again: its output base may have moved to another machine.
    local = True,
)
