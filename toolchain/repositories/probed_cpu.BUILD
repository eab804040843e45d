load("@marchkit//toolchain/cpu:architectures.bzl", "ARCHITECTURES")
load("@marchkit//toolchain/cpu:constraints.bzl", "cpu_platform")
load("@marchkit//toolchain/cpu:target_cpu.bzl", "cpu_info")
load(":cpu.bzl", "ARCHITECTURE", "CPU")

package(default_visibility = ["//visibility:public"])

cpu_platform(
    name = "platform",
    architecture = ARCHITECTURES[ARCHITECTURE],
    cpu = CPU.name,
    features = CPU.features,
    origin = CPU.origin,
)

cpu_info(
    name = "cpu",
    architecture = ARCHITECTURE,
    cpu = CPU.name,
    flags = CPU.flags,
    required_features = CPU.features,
)
