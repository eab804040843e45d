workspace(name = "marchkit")

load("//:repositories.bzl", "marchkit_repositories")

# The CPUs are for //tests/toolchain/cpu/own.
marchkit_repositories(cpus = {
    "Test_VM": [
        "-march=x86-64-v3",
        "-mAES",
    ],
    "test-arm": ["-mcpu=cortex-a76"],
    "test-gfni": ["-march=haswell -mgfni"],
})

register_toolchains("//toolchain:all")
