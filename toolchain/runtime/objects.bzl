"""Compiles the C code that the toolchain itself links, which therefore cannot be a cc_library."""

load("//toolchain/cpu:features.bzl", "mask")
load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")
load("//toolchain/flags:code.bzl", "WARNINGS")
load("//toolchain/flags:target.bzl", "driver_flags")
load("//toolchain/sysroot:info.bzl", "SysrootInfo")

visibility("//toolchain/...")

def object_flags(architecture, triple, sysroot, defines):
    """Returns the flags that compile for the architecture's baseline, which is Clang's default."""
    macros = ["-DMARCHKIT_" + define for define in defines]
    flags = ["--sysroot=" + sysroot, "-Os", "-fPIC", "-fno-builtin", "-c"]
    return driver_flags(triple) + architecture.branch_protection + macros + flags

def guard_defines(cpu, is_library):
    """Describes a guard to guard.c.

    Args:
      cpu: A CpuInfo.
      is_library: Whether the guard is for shared libraries rather than programs.

    Returns:
      The `defines`, or none if the CPU needs no guard.
    """
    if not cpu.features:
        return []
    name = " ".join(cpu.flags).replace("\\", "").replace('"', "") if cpu.cpu == "custom" else cpu.cpu
    return [
        'GUARD_CPU="%s"' % name,
        "GUARD_FEATURES=" + mask(cpu.architecture, cpu.features),
        'GUARD_NAMES="%s"' % " ".join(cpu.features),
        "GUARD_LIBRARY=%d" % int(is_library),
    ]

def _compile(ctx, defines, mnemonic):
    out = ctx.actions.declare_file(ctx.label.name + ".o")
    sysroot = ctx.attr._sysroot[SysrootInfo]
    system = sysroot.system
    root = ctx.label.workspace_root or "."
    ctx.actions.run(
        executable = ctx.file._clang,
        arguments = object_flags(system.architecture, system.triple, sysroot.root, defines) + WARNINGS + [
            "-iquote" + root,
            "-iquote%s/%s" % (ctx.bin_dir.path, root),
            ctx.file.src.path,
            "-o",
            out.path,
        ],
        inputs = [ctx.file.src] + ctx.files.hdrs + ctx.files._compiler_files,
        outputs = [out],
        mnemonic = mnemonic,
    )
    return [DefaultInfo(files = depset([out]))]

_ATTRS = {
    "hdrs": attr.label_list(allow_files = True),
    "src": attr.label(allow_single_file = True),
    "_clang": attr.label(default = "@marchkit_llvm//:bin/clang", allow_single_file = True),
    "_compiler_files": attr.label(default = "@marchkit_llvm//:compiler_files"),
    "_sysroot": attr.label(default = "//toolchain/sysroot"),
}

def _guard_object_impl(ctx):
    defines = guard_defines(ctx.attr._cpu[CpuInfo], ctx.attr.library)
    return _compile(ctx, defines, "CpuGuard") if defines else []

guard_object = rule(
    doc = "The guard's object file, or nothing at the baseline.",
    implementation = _guard_object_impl,
    attrs = _ATTRS | {
        "library": attr.bool(doc = "Whether it is for shared libraries rather than programs."),
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
    },
)

def _find_symbolizer_object_impl(ctx):
    return _compile(
        ctx,
        ['SYMBOLIZER="external/%s/bin/llvm-symbolizer"' % ctx.file._clang.owner.repo_name],
        "FindSymbolizer",
    )

find_symbolizer_object = rule(implementation = _find_symbolizer_object_impl, attrs = _ATTRS)
