"""What rules need to know about the sysroot in use, which is //toolchain/sysroot."""

load(":table.bzl", "GLIBCS", "triple")

SysrootInfo = provider(
    doc = "A glibc, with its kernel headers and the static C++ runtime.",
    fields = {
        "abi": "The auditor's name for what its outputs may need.",
        "architecture": "x86_64 or aarch64.",
        "gcc": "The folder of the C++ runtime, whose last part is GCC's version.",
        "glibc": "glibc's version.",
        "root": "Its folder.",
        "triple": "The compiler's name for the target.",
    },
)

def _sysroot_info_impl(ctx):
    return [SysrootInfo(
        abi = GLIBCS[ctx.attr.glibc],
        architecture = ctx.attr.architecture,
        gcc = ctx.label.workspace_root + "/" + ctx.attr.gcc,
        glibc = ctx.attr.glibc,
        root = ctx.label.workspace_root,
        triple = triple(ctx.attr.architecture),
    )]

sysroot_info = rule(
    implementation = _sysroot_info_impl,
    attrs = {name: attr.string(mandatory = True) for name in ["architecture", "gcc", "glibc"]},
)
