package(default_visibility = ["//visibility:public"])

QEMU = glob(
    ["qemu-*"],
    allow_empty = True,
)

# The program, and the list of what it cannot emulate. Empty where QEMU could not be had.
filegroup(
    name = "qemu",
    srcs = QEMU + ["lacks"] if QEMU else [],
)

# For the target_compatible_with of a test that needs QEMU.
alias(
    name = "available",
    actual = "@platforms//os:linux" if QEMU else "@platforms//:incompatible",
)
