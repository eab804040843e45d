"""Builds a program that runs during the build once, whatever //toolchain's flags are."""

load("//toolchain/sysroot:offered.bzl", "DEFAULT_GLIBC")
load("//toolchain/sysroot:table.bzl", "BASELINE_GLIBC")

visibility(["//toolchain/...", "//tools/..."])

# Each flag's default. settings.bzl keeps the flags from changing a tool's code, but Bazel would
# still compile the tool again, in another folder, for every set of their values.
_DEFAULTS = {str(Label("//toolchain:" + flag)): value for flag, value in {
    "cxx11_abi": True,
    "cxx_runtime": "static",
    "glibc": DEFAULT_GLIBC,
    "gpus": [],
    "polyfills": False,
    "tool_glibc": BASELINE_GLIBC,
    "tune": "",
}.items()}

_without_flags = transition(
    implementation = lambda _settings, _attr: _DEFAULTS,
    inputs = [],
    outputs = _DEFAULTS.keys(),
)

def _build_tool_impl(ctx):
    # The program keeps its file's name, which its messages start with.
    link = ctx.actions.declare_file(ctx.label.name + "/" + ctx.file.program.basename)
    ctx.actions.symlink(output = link, target_file = ctx.file.program, is_executable = True)
    return [DefaultInfo(executable = link)]

_build_tool = rule(
    implementation = _build_tool_impl,
    attrs = {"program": attr.label(mandatory = True, allow_single_file = True, cfg = _without_flags)},
    executable = True,
)

def build_tool(name, program, **kwargs):
    """Stands for `program` in an attribute with `cfg = "exec"`.

    Args:
      name: The target's name.
      program: A cc_binary that has no run-time files.
      **kwargs: Common attributes.
    """
    _build_tool(name = name, program = program, tags = ["manual"], **kwargs)
