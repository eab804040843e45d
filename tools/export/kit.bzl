"""The kit: all that the installer needs to make an export, but for LLVM and the systems' packages.

Its plans are in these folders, and an installation takes one of each, in this order:

  systems/NAME    flavours/RUNTIME[-polyfills]    cpus/NAME    emulators/SYSTEM    emulated/CPU

The last two alone give only bin/emulate. A kit for the wheel also has recipes/SYSTEM for
toolchain/sysroot/make.sh, and table.json, which describes the CPUs, the systems and LLVM.
"""

load("//toolchain/cpu:architectures.bzl", "ARCHITECTURES", "by_architecture")
load("//toolchain/cpu:host.bzl", "HOST")
load("//toolchain/cpu:table.bzl", "CPUS", "NAMES")
load("//toolchain/cpu:target_cpu.bzl", "CpuInfo", "table_cpu_info")
load("//toolchain/cpu:transition.bzl", "transition_to")
load("//toolchain/export:contents.bzl", "cpu_steps", "system_steps")
load("//toolchain/export:flags.bzl", "FlavourInfo")
load("//toolchain/export:steps.bzl", "copy", "variables")
load("//toolchain/support:plan.bzl", "plan_text")
load("//toolchain/sysroot:info.bzl", "SysrootInfo")
load("//toolchain/sysroot:recipe.bzl", "recipe")
load("//toolchain/sysroot:table.bzl", "BASELINE_GLIBC", "SYSTEMS")
load("//tools/audit:cpu_limit.bzl", "cpu_limit")
load("//tools/release:toolchain_facts.bzl", "ToolchainFactsInfo")
load(":emulator.bzl", "emulated_cpu_steps", "emulator_steps")

visibility("//python")

KitInfo = provider(
    doc = "A kit.",
    fields = {
        "files": "Its files, by their paths in it. Those in bin/ are programs.",
        "folder": "Its folder among the runfiles.",
        "plans": "The paths of the plans for the configuration's own toolchain.",
    },
)

_FLAGS = [str(Label("//toolchain:" + name)) for name in ["cxx11_abi", "cxx_runtime", "polyfills"]] + [
    "//command_line_option:platforms",
]

# A flavour is a template over the CPU, but it can be worked out only for a CPU that has its C++ runtime.
_WITH_EVERY_RUNTIME = [row.baseline for row in ARCHITECTURES.values() if "system_runtime" in row.parts][0]

def _flavours_impl(settings, attr):
    if not attr.for_wheel:
        return [settings]
    return [
        dict(zip(_FLAGS, [True, runtime, polyfills, [str(Label("//toolchain/platforms:" + _WITH_EVERY_RUNTIME))]]))
        for runtime in ["shared", "static", "system"]
        for polyfills in [False, True]
    ]

_flavours = transition(implementation = _flavours_impl, inputs = _FLAGS, outputs = _FLAGS)

_for_host = transition_to(lambda attr: ARCHITECTURES[attr.host].baseline)

def _path(file):
    return file.owner.package + "/" + (file.owner.name if file.is_source else file.basename)

def _gcc(ctx, system):
    sysroot = ctx.attr._sysroot[SysrootInfo]
    return sysroot.gcc.removeprefix(sysroot.root + "/").replace(sysroot.system.triple, system.triple)

def _plans(ctx, systems, cpus):
    host = ARCHITECTURES[ctx.attr.host]
    scripts = [_path(file) for file in ctx.files.qemu_scripts]
    has_openmp = bool([file for file in ctx.files._llvm if file.owner.name.startswith("openmp/")])
    auditor = copy("program", "libexec/marchkit", "kit/bin/marchkit")
    plans = {"flavours/" + target[FlavourInfo].name: target[FlavourInfo].steps for target in ctx.attr._flavours}
    for system in systems:
        plans["systems/" + system.name] = system_steps(system, host, _gcc(ctx, system), has_openmp) + auditor
        plans["emulators/" + system.name] = emulator_steps(system, host, scripts)
    for cpu in cpus:
        plans["cpus/" + cpu.cpu] = cpu_steps(cpu) + variables(AUDIT_CPU = cpu_limit(cpu))
        plans["emulated/" + cpu.cpu] = emulated_cpu_steps(cpu)
    return {path: plan_text(entries) for path, entries in plans.items()}

def _table(ctx):
    return json.encode({
        "baseline_glibc": BASELINE_GLIBC,
        "cpus": {
            name: {
                "architecture": cpu.architecture.name,
                "baseline": cpu.architecture.baseline,
                "emulated": cpu.emulated,
                "features": cpu.features,
                "llvm_name": (cpu.clang or name).partition("+")[0],
                "parts": cpu.architecture.parts,
                "rank": cpu.rank,
            }
            for name, cpu in CPUS.items()
        },
        "host_baseline": ARCHITECTURES[ctx.attr.host].baseline,
        "llvm": [file.owner.name for file in ctx.files._llvm],
        "names": NAMES,
        "systems": {
            name: {"abi": system.abi, "architecture": system.architecture.name, "glibc": system.glibc}
            for name, system in SYSTEMS.items()
        },
    })

def _licenses(ctx):
    projects = ctx.attr._toolchain_facts[ToolchainFactsInfo].license_files | {
        "llvm": ctx.files._llvm_license,
        "marchkit": ctx.files._own_license,
        "marchkit/libraries": ctx.files.license_files,
    }
    return {
        "licenses/%s/%s" % (name, _project(file) + file.basename if "/" in name else file.basename): file
        for name, files in projects.items()
        for file in files
    }

def _project(file):
    return file.owner.repo_name.replace("~", "+").rpartition("+")[2].removeprefix("marchkit_") + "/"

def _kit_impl(ctx):
    system, cpu = ctx.attr._sysroot[SysrootInfo].system, ctx.attr._cpu[CpuInfo]
    if ctx.attr.for_wheel:
        texts = _plans(ctx, SYSTEMS.values(), [table_cpu_info(name) for name in CPUS]) | {"table.json": _table(ctx)}
        texts |= {"recipes/" + name: recipe(row, _gcc(ctx, row)) for name, row in SYSTEMS.items()}
    else:
        texts = _plans(ctx, [system], [cpu])
    sources = {_path(file): file for file in ctx.files.srcs + ctx.files.qemu_scripts} | _licenses(ctx)
    sources |= {"bin/" + file.basename: file for file in ctx.files.programs + ctx.files.foreign_programs}

    folder = ctx.label.name + ".files"
    files = {path: ctx.actions.declare_file(folder + "/" + path) for path in texts.keys() + sources.keys()}
    for path, text in texts.items():
        ctx.actions.write(files[path], text)
    for path, source in sources.items():
        ctx.actions.symlink(output = files[path], target_file = source)
    return [DefaultInfo(files = depset(files.values())), KitInfo(
        files = files,
        folder = files["bin/install"].short_path.removesuffix("/bin/install"),
        plans = [
            "systems/" + system.name,
            "flavours/" + ctx.attr._flavours[0][FlavourInfo].name,
            "cpus/" + cpu.cpu,
            "emulators/" + system.name,
            "emulated/" + cpu.cpu,
        ],
    )]

_kit = rule(
    implementation = _kit_impl,
    attrs = {
        "for_wheel": attr.bool(doc = "Whether it is for every CPU, system and flavour, and not the configuration's."),
        "foreign_programs": attr.label_list(cfg = _for_host, doc = "`programs`, if `host` is not this machine's."),
        "host": attr.string(doc = "The architecture that the kit runs on."),
        "license_files": attr.label_list(allow_files = True, doc = "Those of the libraries in `programs`."),
        "programs": attr.label_list(cfg = "exec", doc = "They run where Clang does, whatever the toolchain is for."),
        "qemu_scripts": attr.label_list(allow_files = True, doc = "What find_qemu.sh runs on."),
        "srcs": attr.label_list(allow_files = True, doc = "Each keeps its path."),
        "_cpu": attr.label(default = "//toolchain/cpu/internal:target_cpu"),
        "_flavours": attr.label(default = "//toolchain/export:flavour", cfg = _flavours),
        "_llvm": attr.label(default = "@marchkit_llvm//:exported"),
        "_llvm_license": attr.label(default = "@marchkit_llvm_license//:files"),
        "_own_license": attr.label(default = "//:LICENSE", allow_single_file = True),
        "_sysroot": attr.label(default = "//toolchain/sysroot"),
        "_toolchain_facts": attr.label(default = "//tools/release:toolchain_facts"),
    },
)

def kit(name, programs, for_wheel = False, **kwargs):
    """Defines a kit. That of a wheel runs on the configuration's architecture, and any other on this machine.

    Args:
      name: The target's name.
      programs: What goes into bin/.
      for_wheel: As in the rule.
      **kwargs: The rule's other attributes.
    """

    def host(architecture):
        return architecture.name if for_wheel else HOST.name

    _kit(
        name = name,
        for_wheel = for_wheel,
        foreign_programs = by_architecture(lambda row: [] if host(row) == HOST.name else programs),
        host = by_architecture(host),
        programs = by_architecture(lambda row: programs if host(row) == HOST.name else []),
        **kwargs
    )
