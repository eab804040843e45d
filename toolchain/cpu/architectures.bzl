"""The architectures that can be built for. Code asks an architecture's row, and never compares its name.

parts.bzl lists the *parts*, which marchkit has for some architectures only. host.bzl has the row of the machine that
builds.
"""

load(
    ":aarch64/features.bzl",
    AARCH64_CPUINFO = "CPUINFO_NAMES",
    AARCH64_FEATURES = "FEATURES",
    aarch64_flag_name = "flag_name",
)
load(":x86_64/features.bzl", X86_64_FEATURES = "FEATURES", x86_64_flag_name = "flag_name")

# Not part of the public interface: the repositories that marchkit generates load it.
visibility("public")

def _architecture(name, **fields):
    """Describes an architecture.

    Args:
      name: Its name in a triple, in @platforms//cpu, and for the folders that hold its code.
      **fields: These:
        title: Its name in messages.
        baseline: The CPU that every other of the architecture can stand in for.
        bazel_cpu: Bazel's own name for it.
        branch_protection: The flags that mark code as fit for that. An output keeps the marks only if every input
          has them.
        builtin_headers: Patterns of Clang's own headers that no other architecture needs.
        cpu_flag: What comes before a CPU's name on Clang's command line.
        cpuinfo_names: For the features that Clang's `native` gets wrong, the kernel's name of each by LLVM's.
        debian_name: Debian's name for it, which Java has too if it is not marchkit's.
        emulation: The linker's name for it.
        feature_flags: A function of a CPU's flag, a feature as LLVM names it, and whether that is wanted. It returns
          the flags for the CPU with that change.
        features: Its features, by name.
        first_glibc: The version of glibc's oldest symbols.
        flag_marks: How the flags start that name one of its CPUs. The longest match decides.
        loader: The path of glibc's loader, from the root.
        native_parts: The parts that it has only on a host of its own kind.
        parts: Those that it has on every host.
        qemu_options: What follows a model in QEMU's -cpu.
        qemu_runs_sanitizers: Whether a sanitized program can run under QEMU.
        vector_length_flag: How the flag starts that lets code assume the length of scalable vectors, if there is one.

    Returns:
      A struct of the arguments, and these:
        constraint: For platforms and select().
        switches: The flags of their own that turn its features on and off.
    """
    flags = [fields["feature_flags"]("", feature, is_on) for feature in fields["features"] for is_on in [True, False]]
    switches = [flag for each in flags for flag in each[1:]]
    return struct(name = name, constraint = Label("@platforms//cpu:" + name), switches = switches, **fields)

ARCHITECTURES = {architecture.name: architecture for architecture in [
    _architecture(
        name = "x86_64",
        title = "x86-64",
        baseline = "x86-64",
        bazel_cpu = "k8",
        branch_protection = ["-fcf-protection"],
        builtin_headers = [],
        cpu_flag = "-march=",
        cpuinfo_names = {},
        debian_name = "amd64",
        emulation = "elf_x86_64",
        feature_flags = lambda cpu, name, is_on: [cpu, ("-m" if is_on else "-mno-") + x86_64_flag_name(name)],
        features = X86_64_FEATURES,
        first_glibc = "2.2.5",
        flag_marks = ["-march="],
        loader = "lib64/ld-linux-x86-64.so.2",
        native_parts = ["gpu", "openmp"],
        parts = ["system_runtime"],
        # Without this QEMU warns of each system-level feature that it lacks.
        qemu_options = ",check=off",
        qemu_runs_sanitizers = False,
        vector_length_flag = None,
    ),
    _architecture(
        name = "aarch64",
        title = "Arm",
        baseline = "armv8-a",
        bazel_cpu = "aarch64",
        # libgcc's outline atomics have no marks.
        branch_protection = ["-mbranch-protection=standard", "-mno-outline-atomics"],
        # They are a third of the bytes of Clang's headers.
        builtin_headers = ["arm*"],
        cpu_flag = "-mcpu=",
        cpuinfo_names = AARCH64_CPUINFO,
        debian_name = "arm64",
        emulation = "aarch64linux",
        feature_flags = lambda cpu, name, is_on: [cpu + ("+" if is_on else "+no") + aarch64_flag_name(name)],
        features = AARCH64_FEATURES,
        first_glibc = "2.17",
        flag_marks = ["-march=armv", "-mcpu="],
        loader = "lib/ld-linux-aarch64.so.1",
        native_parts = ["openmp"],
        parts = [],
        qemu_options = "",
        qemu_runs_sanitizers = True,
        vector_length_flag = "-msve-vector-bits=",
    ),
]}

# That of a lock or a sysroot that names none. It does not depend on the host.
UNNAMED = ARCHITECTURES["x86_64"]

def host_of(repository_ctx):
    """Returns the row of the machine that Bazel runs on, for a repository rule.

    Args:
      repository_ctx: The rule's context.

    Returns:
      A value of ARCHITECTURES.
    """
    for architecture in ARCHITECTURES.values():
        if repository_ctx.os.arch in [architecture.name, architecture.debian_name]:
            return architecture
    fail("This host is %s, and marchkit runs only on %s. Build on such a machine." % (
        repository_ctx.os.arch,
        " and ".join(ARCHITECTURES),
    ))

def by_architecture(value_for):
    """Returns a select() of what the function `value_for` gives for the configuration's architecture."""
    return select({architecture.constraint: value_for(architecture) for architecture in ARCHITECTURES.values()})

BASELINE_CPU = by_architecture(lambda architecture: architecture.baseline)

# The `copts` of code that is linked into users' programs.
BRANCH_PROTECTION = by_architecture(lambda architecture: architecture.branch_protection)
