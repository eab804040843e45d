"""What rules need to know about the sysroot in use, which is //toolchain/sysroot."""

load(":offered.bzl", "OFFERED_SYSTEMS")

# Not part of the public interface: the repositories that marchkit generates load it.
visibility("public")

SysrootInfo = provider(
    doc = "A glibc, with its kernel headers and the static C++ runtime.",
    fields = {
        "gcc": "The folder of the C++ runtime, whose last part is GCC's version.",
        "root": "Its folder.",
        "system": "Its row of OFFERED_SYSTEMS.",
    },
)

def _sysroot_info_impl(ctx):
    root = ctx.label.workspace_root
    return [SysrootInfo(gcc = root + "/" + ctx.attr.gcc, root = root, system = OFFERED_SYSTEMS[ctx.attr.system])]

sysroot_info = rule(
    implementation = _sysroot_info_impl,
    attrs = {name: attr.string(mandatory = True) for name in ["gcc", "system"]},
)
