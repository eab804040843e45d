"""Binds the runner to the configuration's CPU, to QEMU and to the sysroot's libraries."""

load("//toolchain/cpu:host.bzl", "HOST")
load("//toolchain/cpu:table.bzl", "CPUS")
load("//toolchain/cpu:target_cpu.bzl", "CpuInfo")
load("//toolchain/settings:settings.bzl", "is_tool")
load("//toolchain/support:plan.bzl", "write_plan")
load("//toolchain/sysroot:info.bzl", "SysrootInfo")

visibility("//tools/export")

def needs_init_once(system, host):
    """Returns whether a system's root needs init_once.c. The runner starts the loader only on the host's own CPU."""
    return system.initialises_twice and system.architecture.name == host.name

def cpu_entries(cpu):
    """Returns what the runner's plan says of a CpuInfo."""
    return [("cpu", cpu.cpu), ("feature", cpu.features)]

def system_entries(system):
    """Returns what it says of a system's row, whose glibc may need features of its own."""
    return [
        ("architecture", system.architecture.name),
        ("feature", CPUS[system.least_cpu].features),
        ("library_folder", [system.library_folder] + system.other_library_folders),
        ("loader", system.loader),
        ("qemu_options", system.architecture.qemu_options or None),
        ("sanitizers", "yes" if system.architecture.qemu_runs_sanitizers else None),
    ]

def _runfiles_path(ctx, file):
    return ctx.workspace_name + "/" + file.short_path

def _root(ctx, system):
    """Returns the folder that QEMU lays over the host's root."""
    root = ctx.actions.declare_directory("root")
    libraries = list(ctx.files.libraries)
    if needs_init_once(system, HOST):
        libraries.append(ctx.file.init_once)
    plan = write_plan(ctx, "root.plan", system_entries(system) + [("library", libraries)])
    ctx.actions.run(
        executable = ctx.executable.make_root,
        arguments = [plan.path, root.path],
        inputs = [plan] + libraries,
        outputs = [root],
        mnemonic = "EmulatorRoot",
    )
    return root

def _emulate_impl(ctx):
    system = ctx.attr._sysroot[SysrootInfo].system
    cpu = ctx.attr._cpu[CpuInfo]
    root = _root(ctx, system)
    plan = write_plan(ctx, ctx.label.name + ".plan", [
        ("qemu", [_runfiles_path(ctx, file) for file in ctx.files.qemu[:1]]),
        ("qemu_lacks", [_runfiles_path(ctx, file) for file in ctx.files.qemu[1:]]),
        ("root", _runfiles_path(ctx, root)),
    ] + cpu_entries(cpu) + system_entries(system))
    script = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.expand_template(
        template = ctx.file._template,
        output = script,
        is_executable = True,
        substitutions = {
            "@IS_TOOL@": "true" if is_tool(ctx) else "false",
            "@PLAN@": _runfiles_path(ctx, plan),
            "@RUNNER@": _runfiles_path(ctx, ctx.executable.runner),
        },
    )
    runfiles = ctx.runfiles([plan, root, ctx.executable.runner] + ctx.files.qemu)
    return [DefaultInfo(executable = script, runfiles = runfiles)]

emulate = rule(
    implementation = _emulate_impl,
    attrs = {
        "init_once": attr.label(allow_single_file = True, cfg = "exec"),
        "libraries": attr.label_list(allow_files = True),
        "make_root": attr.label(executable = True, cfg = "exec"),
        "qemu": attr.label(allow_files = True),
        # It runs outside the emulation, so it must not be built for the emulated CPU.
        "runner": attr.label(executable = True, cfg = "exec"),
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
        "_sysroot": attr.label(default = "//toolchain/sysroot"),
        "_template": attr.label(default = ":emulate.tpl.sh", allow_single_file = True),
    },
    executable = True,
)
