"""Macros for marchkit's own tests."""

load("@marchkit_native_cpu//:cpu.bzl", NATIVE = "CPU")
load("@rules_cc//cc:cc_test.bzl", "cc_test")
load("//toolchain/cpu:table.bzl", "CPUS")
load("//toolchain/support:joined.bzl", "joined_source")

visibility("//tests/...")

_INCOMPATIBLE = [Label("@platforms//:incompatible")]

# Values of target_compatible_with. Bazel shows a test that lacks them as skipped.
NEEDS_QEMU = [Label("@marchkit_qemu_x86_64//:available")]
NEEDS_ARM_QEMU = [Label("@marchkit_qemu_aarch64//:available")]

# For a test that runs the configuration's own code on CPUs that it chooses.
NEEDS_BASELINE_CONFIG = select({Label("//toolchain/cpu:x86-64"): [], "//conditions:default": _INCOMPATIBLE})

# env_inherit for a test that installs into the user's cache.
DOWNLOAD_VARIABLES = ["HOME", "PATH", "XDG_CACHE_HOME", "http_proxy", "https_proxy"]

# `copts` for test code that only drives other code, and so gains nothing from being optimised.
UNOPTIMISED = ["-O0"]

def needs_host(cpu):
    """Returns target_compatible_with for a test that needs this machine to have a CPU's features."""
    return _INCOMPATIBLE if [name for name in CPUS[cpu].features if name not in NATIVE.features] else []

def emulated_test(name, program, cpu, qemu_cpu = None, **kwargs):
    """Runs a program on an emulation of a CPU, with glibc 2.17.

    Args:
      name: The test's name.
      program: Its label.
      cpu: A name from the CPU table that QEMU can emulate.
      qemu_cpu: QEMU's own description of a CPU, to emulate in its place.
      **kwargs: Common attributes.
    """
    native.sh_test(
        name = name,
        srcs = [Label("//tools/emulate")],
        args = ["--qemu-cpu=" + qemu_cpu if qemu_cpu else "--cpu=" + cpu, "$(rootpath %s)" % program],
        data = [program],
        target_compatible_with = NEEDS_QEMU,
        **kwargs
    )

def gtest(name, srcs = None, files = {}, data = [], deps = [], env = {}, size = "small", copts = UNOPTIMISED, **kwargs):
    """A GoogleTest.

    Args:
      name: The test's name.
      srcs: Its sources. By default <name>.cc. Several that end in _test.cc are compiled as one.
      files: Names for support/process.h's Path(), and the label of each file or program.
      data: Further run-time files.
      deps: Further libraries.
      env: Further variables.
      size: As in cc_test.
      copts: As in cc_test. Give [] to a test of the code that the compiler makes of it.
      **kwargs: As in cc_test.
    """
    srcs = srcs or [name + ".cc"]
    cases = [source for source in srcs if source.endswith("_test.cc")]
    if len(cases) > 1:
        joined_source(name = name + "_joined", srcs = cases, tags = ["manual"])
        srcs = [source for source in srcs if source not in cases] + [name + "_joined"]
    cc_test(
        name = name,
        size = size,
        srcs = srcs,
        copts = copts,
        data = data + files.values(),
        env = env | {"PATH_OF_" + key: "$(rootpath %s)" % label for key, label in files.items()},
        deps = deps + [
            Label("//tests/support:process"),
            Label("@googletest//:gtest"),
            Label("@googletest//:gtest_main"),
        ],
        **kwargs
    )

def bazel_test(name, tags = [], deps = [], **kwargs):
    """A gtest that runs Bazel in support/checkout.h's copies, with the user's caches and settings.

    Args:
      name: The test's name.
      tags: Further tags.
      deps: Further libraries.
      **kwargs: As in gtest.
    """
    gtest(
        name = name,
        size = "large",
        timeout = "eternal",
        env_inherit = DOWNLOAD_VARIABLES,
        files = {"workspace": Label("//:WORKSPACE")} | kwargs.pop("files", {}),
        # Its inputs are the whole checkout, so Bazel must not cache the result.
        tags = tags + ["external", "local"],
        deps = deps + [Label("//tests/support:checkout")],
        **kwargs
    )
