"""The architectures that can be built for. Code asks an architecture's row, and never compares its name.

A *part* is something that marchkit has for some architectures only:

  gpu             cc_gpu_library
  openmp          OpenMP's run-time library
  system_runtime  GCC 4.8.5's C++ runtime, for cxx_runtime=system and for the emulator
"""

load(":aarch64/features.bzl", AARCH64_FEATURES = "FEATURES")
load(":x86_64/features.bzl", X86_64_FEATURES = "FEATURES")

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
        emulation: The linker's name for it.
        features: Its features, by name.
        first_glibc: The version of glibc's oldest symbols.
        flag_marks: How the flags start that only this architecture has, for MARCHKIT_BUILD_ARCH_FLAGS.
        loader: The path of glibc's loader, from the root.
        parts: What marchkit has for it, of the list above.

    Returns:
      A struct of the arguments, with `constraint` for platforms and select().
    """
    return struct(name = name, constraint = Label("@platforms//cpu:" + name), **fields)

ARCHITECTURES = {architecture.name: architecture for architecture in [
    _architecture(
        name = "x86_64",
        title = "x86-64",
        baseline = "x86-64",
        bazel_cpu = "k8",
        branch_protection = ["-fcf-protection"],
        builtin_headers = [],
        cpu_flag = "-march=",
        emulation = "elf_x86_64",
        features = X86_64_FEATURES,
        first_glibc = "2.2.5",
        flag_marks = ["-march=x86"],
        loader = "lib64/ld-linux-x86-64.so.2",
        parts = ["gpu", "openmp", "system_runtime"],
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
        emulation = "aarch64linux",
        features = AARCH64_FEATURES,
        first_glibc = "2.17",
        flag_marks = ["-march=armv", "-mcpu="],
        loader = "lib/ld-linux-aarch64.so.1",
        parts = [],
    ),
]}

# Where Clang and the other tools run. `native` and a project's own CPUs are of this one.
HOST = ARCHITECTURES["x86_64"]

def _having(part):
    return [architecture for architecture in ARCHITECTURES.values() if part in architecture.parts]

def offered_for(part):
    """Returns the architectures that have a part, in words for a message."""
    return " and ".join([architecture.title for architecture in _having(part)])

def by_architecture(value_for):
    """Returns a select() of what the function `value_for` gives for the configuration's architecture."""
    return select({architecture.constraint: value_for(architecture) for architecture in ARCHITECTURES.values()})

def if_offered(part, values):
    """Returns a select() of a list where the architecture has the part, and of nothing elsewhere."""
    return by_architecture(lambda architecture: values if part in architecture.parts else [])

def needs_part(part):
    """Returns target_compatible_with for a part. Bazel's error then names an architecture that has it."""
    return by_architecture(lambda architecture: [] if part in architecture.parts else [_having(part)[0].constraint])

# The `copts` of code that is linked into users' programs.
BRANCH_PROTECTION = by_architecture(lambda architecture: architecture.branch_protection)
