# Not part of the public interface: the targets are visible only because marchkit's own refer to them.

load("@marchkit//toolchain/cpu:constraints.bzl", "cpu_fact")
load("@marchkit//toolchain/cpu:own.bzl", "own_cpus")
load(":cpus.bzl", "CPUS")

package(default_visibility = ["//visibility:public"])

[
    cpu_fact(
        name = "named_" + name,
        constraint_setting = "@marchkit//toolchain/cpu/internal:name",
    )
    for name in CPUS
]

own_cpus(
    name = "cpus",
    architectures = {name: cpu.architecture for name, cpu in CPUS.items()},
    flags = {name: cpu.flags for name, cpu in CPUS.items()},
    of_platform = select({":named_" + name: name for name in CPUS} | {"//conditions:default": ""}),
    required_features = {name: cpu.features for name, cpu in CPUS.items()},
)
