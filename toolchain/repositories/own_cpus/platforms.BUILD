load("@marchkit//toolchain/cpu:architectures.bzl", "ARCHITECTURES")
load("@marchkit//toolchain/cpu:constraints.bzl", "cpu_platform")
load("//:cpus.bzl", "CPUS")

package(default_visibility = ["//visibility:public"])

[
    cpu_platform(
        name = spelling,
        architecture = ARCHITECTURES[cpu.architecture],
        cpu = name,
        features = cpu.features,
        origin = "own",
    )
    for name, cpu in CPUS.items()
    for spelling in cpu.spellings
]
