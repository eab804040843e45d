"""Binds the runner to the configuration's CPU, to QEMU and to the sysroot's libraries."""

load("//toolchain/cpu:features.bzl", "mask")
load("//toolchain/cpu:table.bzl", "ARM_CPUS", "CPUS")
load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")
load("//toolchain/sysroot:info.bzl", "SysrootInfo")

def _runfiles_path(ctx, file):
    return ctx.workspace_name + "/" + file.short_path

def _root(ctx):
    """Returns the files of the folder that QEMU lays over the host's root."""

    # With the host's cache the old loader would find the host's libc.
    cache = ctx.actions.declare_file("root/etc/ld.so.cache")
    ctx.actions.write(cache, "")
    files = [cache]
    init_once = [ctx.file.init_once] if ctx.attr._sysroot[SysrootInfo].glibc == "2.17" else []
    for library in ctx.files.libraries + init_once:
        # Arm's loader alone is in /lib.
        folder = "lib" if library.owner.name.startswith("lib/ld-") else "lib64"
        files.append(ctx.actions.declare_file("root/%s/%s" % (folder, library.basename)))
        ctx.actions.symlink(output = files[-1], target_file = library, is_executable = False)
    return files

def _emulate_impl(ctx):
    root = _root(ctx)
    cpu = ctx.attr._cpu[CpuInfo]

    # This glibc was built for RHEL 9, and refuses an older CPU.
    for_glibc = CPUS["x86-64-v2"].features if ctx.attr._sysroot[SysrootInfo].glibc == "2.34" else []
    script = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.expand_template(
        template = ctx.file._template,
        output = script,
        is_executable = True,
        substitutions = {
            "@CPU@": cpu.cpu,
            "@FEATURES@": ARM_CPUS[cpu.cpu].qemu if cpu.cpu in ARM_CPUS else mask(cpu.features + for_glibc),
            "@QEMU@": _runfiles_path(ctx, ctx.files.qemu[0]) if ctx.files.qemu else "no-qemu",
            "@ROOT@": _runfiles_path(ctx, root[0]).removesuffix("/etc/ld.so.cache"),
            "@RUNNER@": _runfiles_path(ctx, ctx.executable.runner),
        },
    )
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles(root + ctx.files.qemu + [ctx.executable.runner]))]

emulate = rule(
    implementation = _emulate_impl,
    attrs = {
        "init_once": attr.label(allow_single_file = True, cfg = "exec"),
        "libraries": attr.label_list(allow_files = True),
        "qemu": attr.label(allow_files = True),
        # It runs outside the emulation, so it must not be built for the emulated CPU.
        "runner": attr.label(executable = True, cfg = "exec"),
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
        "_sysroot": attr.label(default = "//toolchain/sysroot"),
        "_template": attr.label(default = ":emulate.tpl.sh", allow_single_file = True),
    },
    executable = True,
)
