load("@marchkit//toolchain/cpu:constraints.bzl", "cpu_platform")
load("@marchkit//toolchain/cpu:target_cpu.bzl", "cpu_info")
load(":cpu.bzl", "CPU")

package(default_visibility = ["//visibility:public"])

cpu_platform(
    name = "platform",
    cpu = CPU.name,
    features = CPU.features,
    origin = CPU.origin,
)

cpu_info(
    name = "cpu",
    cpu = CPU.name,
    flags = CPU.flags,
    required_features = CPU.features,
)
