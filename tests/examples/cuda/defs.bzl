"""What the tests of the export with nvcc are made with."""

load("//tests/support:defs.bzl", "DOWNLOAD_VARIABLES", "NEEDS_BASELINE_CONFIG", "NEEDS_QEMU", "gtest")
load("//toolchain/cpu:transition.bzl", "cpu_transition")

visibility("//tests/...")

def _export_for_cpu_impl(ctx):
    export = ctx.attr._export[0][DefaultInfo]
    out = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = out, target_file = export.files_to_run.executable, is_executable = True)
    return [DefaultInfo(executable = out, runfiles = export.default_runfiles)]

export_for_cpu = rule(
    doc = "//toolchain:export for `cpu`, whatever the configuration's CPU is.",
    implementation = _export_for_cpu_impl,
    attrs = {
        "cpu": attr.string(mandatory = True),
        "_export": attr.label(default = "//toolchain:export", cfg = cpu_transition),
    },
    executable = True,
)

def nvcc_test(name, tags = [], **kwargs):
    """A gtest with with_nvcc.h's fixture, which installs nvcc and CMake into the user's cache.

    Args:
      name: The test's name.
      tags: Further tags.
      **kwargs: As in gtest.
    """
    gtest(
        name = name,
        data = [":inputs"],
        env_inherit = DOWNLOAD_VARIABLES,
        files = {
            "emulate": "//tools/emulate",
            "export": ":export_for_haswell",
            "marchkit": "//tools/marchkit",
        },
        tags = tags + ["local"],
        target_compatible_with = NEEDS_QEMU + NEEDS_BASELINE_CONFIG,
        deps = [":with_nvcc"],
        **kwargs
    )
