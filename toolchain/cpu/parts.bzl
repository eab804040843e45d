"""What marchkit has for some architectures only. A row of architectures.bzl names its parts:

  gpu             cc_gpu_library. The pinned packages hold programs and libraries for one architecture.
  openmp          OpenMP's run-time library, which comes with the host's LLVM
  system_runtime  GCC 4.8.5's C++ runtime, for cxx_runtime=system and for the emulator
"""

load(":architectures.bzl", "ARCHITECTURES", "by_architecture")
load(":host.bzl", "HOST")

# Not part of the public interface: the repositories that marchkit generates load it.
visibility("public")

def parts_of(architecture, host = HOST):
    """Returns the parts that a build on `host` has for an architecture."""
    return architecture.parts + (architecture.native_parts if architecture.name == host.name else [])

def offered_for(part):
    """Returns the architectures that have a part, in words for a message."""
    return " and ".join([row.title for row in ARCHITECTURES.values() if part in parts_of(row)])

def if_offered(part, values):
    """Returns a select() of a list where the architecture has the part, and of nothing elsewhere."""
    return by_architecture(lambda architecture: values if part in parts_of(architecture) else [])

def needs_part(part):
    """Returns target_compatible_with for a part. Bazel's error then names an architecture that has it, if one does."""
    having = [row.constraint for row in ARCHITECTURES.values() if part in parts_of(row)]
    lacked = having[:1] or [Label("//toolchain/cpu/internal:a_host_of_another_architecture")]
    return by_architecture(lambda architecture: [] if part in parts_of(architecture) else lacked)
