"""Runs a test of the toolchain on Arm too. //tests/toolchain/arm:correctness lists these."""

load(":built_with.bzl", "emulated_with")
load(":defs.bzl", "NEEDS_ARM_QEMU")

visibility("//tests/...")

def arm_tests(name, programs, **options):
    """Defines a test PROGRAM_on_arm for each program, and their suite.

    Args:
      name: The suite's name.
      programs: Names in this package, of programs that pass by their exit status.
      **options: As for built_with.
    """
    for program in programs:
        emulated_with(name = program + ".arm", cpu = "armv8-a", tags = ["manual"], target = program, **options)
        native.sh_test(
            name = program + "_on_arm",
            size = "small",
            srcs = [program + ".arm"],
            tags = ["manual"],
            target_compatible_with = NEEDS_ARM_QEMU,
        )
    native.test_suite(
        name = name,
        tags = ["manual"],
        tests = [program + "_on_arm" for program in programs],
        visibility = ["//tests:__subpackages__"],
    )
