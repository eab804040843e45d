"""CPUs that are given by flags, whose features only Clang can tell."""

load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES", "HOST")
load("//toolchain/cpu:features.bzl", "macro")
load("//toolchain/cpu:names.bzl", "squash")
load("//toolchain/cpu:table.bzl", "CPUS", "cpus_of", "find_cpu")

visibility("private")

_VARIABLE = "MARCHKIT_BUILD_ARCH_FLAGS"

# Clang defines every macro of the target before it reads this, and the
# function gets the target's CPU and features as attributes.
_PROBE = "void probe(void) {}\n"

def _refuse(source, cause):
    fail("\n%s: %s\n  Fix: %s" % (source.shown, cause, source.fix))

def _clean_flag(architecture, flag):
    if not flag.lower().startswith("-m"):
        return flag
    key, equals, value = flag.partition("=")
    key = key.lower()
    if key in ["-march", "-mcpu", "-mtune"]:
        return key + equals + (find_cpu(value, cpus_of(architecture)) or value.lower().replace("_", "-"))
    for feature in architecture.features:
        for prefix in ["-m", "-mno-"]:
            if squash(flag) == squash(prefix + feature):
                return prefix + feature
    return key + equals + value

def _words(text):
    for separator in "\t\r\n\"'".elems():
        text = text.replace(separator, " ")
    return [word for word in text.split(" ") if word]

def _architecture_of(text):
    marked = [
        architecture
        for architecture in ARCHITECTURES.values()
        for word in _words(text)
        if word.lower().startswith(tuple(architecture.flag_marks))
    ]
    return (marked + [HOST])[0]

def _split(architecture, text):
    """Returns the flags in a text, with the one that names the CPU first, as Clang reads them."""
    flags = [_clean_flag(architecture, word) for word in _words(text)]
    baseline = cpus_of(architecture)[architecture.baseline].clang or architecture.baseline
    cpus = [architecture.cpu_flag + baseline] + [flag for flag in flags if flag.startswith(architecture.cpu_flag)]
    return cpus[-1:] + [flag for flag in flags if flag not in cpus]

def _clang(repository_ctx, source, arguments):
    clang = repository_ctx.path(Label("@marchkit_llvm//:bin/clang"))
    result = repository_ctx.execute([clang, "--no-default-config", "-Werror", "probe.c", "-o", "-"] + arguments)
    if result.return_code:
        _refuse(source, "Clang rejects these flags:\n" + result.stderr.strip())
    return result.stdout

def _target(repository_ctx, source, march):
    """Returns the CPU that Clang takes a -march to mean, and its enabled features."""
    code = _clang(repository_ctx, source, [march, "-S", "-emit-llvm"])
    cpu, features = [code.split('"%s"="' % key)[1].split('"')[0] for key in ["target-cpu", "target-features"]]
    names = [feature[1:] for feature in features.split(",") if feature.startswith("+")]

    # Under the names of their flags. The flags for vector widths are deprecated.
    names = [name.removesuffix("-256").removesuffix("-512").replace("egpr", "apxf") for name in names]
    return cpu, [name for name in names if name != "evex512"]

def _resolve_native(repository_ctx, source, flags):
    """Replaces `native` by flags that mean the same on every machine."""
    if "-march=native" not in flags and "-mtune=native" not in flags:
        return flags
    cpu, actual = _target(repository_ctx, source, "-march=native")
    flags = ["-mtune=" + cpu if flag == "-mtune=native" else flag for flag in flags]
    if flags[0] != "-march=native":
        return flags

    # A hypervisor hides some of a model's features, and a model that Clang does
    # not know has more. Not every one of LLVM's features has a flag.
    _, usual = _target(repository_ctx, source, "-march=" + cpu)
    changes = ["-m" + name for name in actual if name not in usual] + [
        "-mno-" + name
        for name in usual
        if name not in actual
    ]
    clang = repository_ctx.path(Label("@marchkit_llvm//:bin/clang"))
    known = repository_ctx.execute([clang, "--autocomplete=-m"]).stdout.replace("\t", "\n").splitlines()
    return ["-march=" + cpu] + [flag for flag in changes if flag in known] + flags[1:]

def _table_name(architecture, march, features):
    """Returns the CPU with exactly these features, the one in -march if there are several."""
    same = [name for name, cpu in cpus_of(architecture).items() if cpu.features == features]
    return march if march in same else (same + ["custom"])[0]

def probe(repository_ctx, text, source, architecture = HOST):
    """Asks Clang what flags come to.

    Args:
      repository_ctx: The context of the repository that will describe the CPU.
      text: The flags, as someone typed them.
      source: For messages, a struct of where they were given, `shown`, and of the `fix` for a mistake.
      architecture: The one that they are for.

    Returns:
      A struct of the cleaned `flags`, with -march first, and of the `features` that they turn on.
    """
    flags = _split(architecture, text)
    for flag in flags:
        if not flag.startswith("-m"):
            cpu = find_cpu(flag)
            hint = "Write %s%s." % (CPUS[cpu].architecture.cpu_flag, cpu) if cpu else "Pass other flags with --copt."
            _refuse(source, "%r is not a -m flag. %s" % (flag, hint))
    repository_ctx.file("probe.c", _PROBE)
    if architecture == HOST:
        flags = _resolve_native(repository_ctx, source, flags)
    target = "--target=%s-linux-gnu" % architecture.name
    macros = _clang(repository_ctx, source, [target, "-dM", "-E"] + flags).replace("\n", " ").split(" ")
    if "__LP64__" not in macros:
        _refuse(source, "marchkit builds only 64-bit code.")
    features = [name for name in architecture.features if macro(architecture, name) in macros]
    return struct(features = features, flags = flags)

def _probed_cpu_impl(repository_ctx):
    text = "-march=native" if repository_ctx.attr.origin == "native" else repository_ctx.getenv(_VARIABLE, "")
    architecture = _architecture_of(text)
    if text.strip():
        found = probe(repository_ctx, text, struct(
            shown = "%s=%r" % (_VARIABLE, text),
            fix = "correct the variable (such as \"-march=sandybridge -mtune=broadwell\"), or unset it.",
        ), architecture)
        name = _table_name(architecture, found.flags[0].removeprefix(architecture.cpu_flag), found.features)
        cpu = struct(name = name, features = found.features, flags = found.flags, origin = repository_ctx.attr.origin)
    else:
        cpu = struct(name = HOST.baseline, features = [], flags = [], origin = "table")
    repository_ctx.file("cpu.bzl", "ARCHITECTURE = %r\nCPU = %r\n" % (architecture.name, cpu), executable = False)
    repository_ctx.symlink(Label(":probed_cpu.BUILD"), "BUILD.bazel")

probed_cpu = repository_rule(
    doc = "Holds `:platform` and `:cpu`, and the same facts as CPU in cpu.bzl.",
    implementation = _probed_cpu_impl,
    attrs = {"origin": attr.string(values = ["env", "native"])},
    # Every new Bazel server probes again: its output base may have moved to another machine.
    local = True,
)
