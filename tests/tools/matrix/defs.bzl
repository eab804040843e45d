"""What //tests:matrix is made with."""

load("@marchkit_env_cpu//:cpu.bzl", ENV = "CPU")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("//toolchain/cpu:table.bzl", "CPUS")
load("//toolchain/cpu:transition.bzl", "transition_to")

visibility("//tests/...")

_NAMES = CPUS.keys()

MATRIX_CPUS = ["x86-64"] + _NAMES[_NAMES.index("sandybridge"):_NAMES.index("skylake-avx512") + 1]

# Unless the variable is set, `env` means the same as x86-64, and has the files of the other tests.
_to_baseline = transition_to(lambda _attr: "env" if (ENV.name, ENV.origin) == ("x86-64", "table") else "x86-64")

def _baseline_library_impl(ctx):
    return [ctx.attr.library[0][CcInfo]]

baseline_library = rule(
    doc = "A library, built for x86-64 whatever the configuration's platform is.",
    implementation = _baseline_library_impl,
    attrs = {"library": attr.label(mandatory = True, providers = [CcInfo], cfg = _to_baseline)},
    provides = [CcInfo],
)
