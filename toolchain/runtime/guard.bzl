"""Compiles the start-up guard for the configuration's CPU.

The guard is part of the C++ toolchain, so it cannot be a cc_library.
"""

load("//toolchain/cpu:features.bzl", "mask")
load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")
load("//toolchain/flags:code.bzl", "WARNINGS")
load("//toolchain/flags:target.bzl", "DRIVER_FLAGS")

def _guard_object_impl(ctx):
    cpu = ctx.attr._cpu[CpuInfo]
    if not cpu.features:
        return []
    out = ctx.actions.declare_file(ctx.label.name + ".o")
    name = " ".join(cpu.flags).replace("\\", "").replace('"', "") if cpu.cpu == "custom" else cpu.cpu
    root = ctx.label.workspace_root or "."
    ctx.actions.run(
        executable = ctx.file._clang,
        arguments = DRIVER_FLAGS + WARNINGS + [
            "--sysroot=" + ctx.attr._sysroot.label.workspace_root,
            "-march=x86-64",
            "-Os",
            "-fPIC",
            "-fno-builtin",
            "-iquote" + root,
            "-iquote%s/%s" % (ctx.bin_dir.path, root),
            '-DMARCHKIT_GUARD_CPU="%s"' % name,
            "-DMARCHKIT_GUARD_FEATURES=" + mask(cpu.features),
            '-DMARCHKIT_GUARD_NAMES="%s"' % " ".join(cpu.features),
            "-DMARCHKIT_GUARD_LIBRARY=%d" % int(ctx.attr.library),
            "-c",
            ctx.file._source.path,
            "-o",
            out.path,
        ],
        inputs = [ctx.file._source] + ctx.files._headers + ctx.files._compiler_files,
        outputs = [out],
        mnemonic = "CpuGuard",
    )
    return [DefaultInfo(files = depset([out]))]

guard_object = rule(
    doc = "The guard's object file, or nothing at the baseline.",
    implementation = _guard_object_impl,
    attrs = {
        "library": attr.bool(doc = "Whether it is for shared libraries rather than programs."),
        "_clang": attr.label(default = "@marchkit_llvm//:bin/clang", allow_single_file = True),
        "_compiler_files": attr.label(default = "@marchkit_llvm//:compiler_files"),
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
        "_headers": attr.label(default = ":cpu_headers"),
        "_source": attr.label(default = ":guard.c", allow_single_file = True),
        "_sysroot": attr.label(default = "@marchkit_sysroot//:headers"),
    },
)
