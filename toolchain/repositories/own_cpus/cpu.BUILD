# The settings for select(): `:NAME` and `:at_least_NAME`.

load("@marchkit//toolchain/cpu:architectures.bzl", "ARCHITECTURES")
load("@marchkit//toolchain/cpu:constraints.bzl", "cpu_setting")
load("//:cpus.bzl", "CPUS")

package(default_visibility = ["//visibility:public"])

[
    cpu_setting(
        name = prefix + spelling,
        architecture = ARCHITECTURES[cpu.architecture],
        cpu = None if prefix else name,
        features = cpu.features,
        origin = "own",
    )
    for name, cpu in CPUS.items()
    for spelling in cpu.spellings
    for prefix in [
        "",
        "at_least_",
    ]
]
