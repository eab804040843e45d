"""What an export holds for a system, for a CPU and for a C++ runtime, as the installer's steps."""

load("//toolchain/cpu:features.bzl", "emitted", "macro")
load("//toolchain/cpu:parts.bzl", "parts_of")
load("//toolchain/cpu:table.bzl", "NAMES", "cpus_of")
load("//toolchain/cpu:target_cpu.bzl", "table_cpu_info")
load("//toolchain/multi_cpu:plan.bzl", "table_entries")
load("//toolchain/runtime:objects.bzl", "guard_defines", "object_flags")
load("//toolchain/runtime/cxx:system_runtime.bzl", "MADE_BY_SUBSET", "SCRIPTS", "SUBSET_RULES")
load("//toolchain/support:plan.bzl", "plan_text")
load(":steps.bzl", "copy", "link", "run", "variables", "write")

visibility("//tools/export")

CXX_RUNTIME_FOLDER = "lib/cxx"

_SOURCES = "kit/toolchain/export/"

_LINKS = {"ar": "llvm-ar", "llvm-ranlib": "llvm-ar", "nm": "llvm-nm", "ranlib": "llvm-ar", "strip": "llvm-strip"}

_COPIES = [
    ("folder", "bin", "llvm/bin"),
    ("folder", "lib", "llvm/lib"),
    ("folder", "sysroot", "sysroot"),
    ("folder", "licenses", "kit/licenses"),
    ("program", "bin/multi-cpu", "kit/bin/multi_cpu"),
    ("program", "libexec/combine", "kit/bin/combine"),
    ("program", "libexec/interface", "kit/bin/interface"),
    ("program", "libexec/ld.lld", "kit/bin/linker"),
    ("file", "include/features.h", _SOURCES + "features.h"),
    ("file", "libexec/eigen_abi.h", "kit/toolchain/multi_cpu/eigen_abi.h"),
    ("file", "libexec/marchkit_features.c", "kit/toolchain/multi_cpu/marchkit_features.c"),
    ("file", "share/gdb/marchkit.py", _SOURCES + "gdb_printers.py"),
    ("file", "share/multi_cpu/gdb_variants.py", "kit/toolchain/multi_cpu/gdb_variants.py"),
    ("template", "meson.ini", _SOURCES + "meson.ini"),
    ("template", "toolchain.cmake", _SOURCES + "toolchain.cmake"),
] + [
    ("template", "lib/cmake/%s.cmake" % name, _SOURCES + "cmake/%s.cmake" % name)
    for name in ["cuda", "functions", "python"]
]

def configuration(flags):
    """Returns flags as the text of one of Clang's configuration files."""
    return "".join(['"%s"\n' % flag.replace("\\", "\\\\").replace('"', '\\"') for flag in flags])

def settings(entries):
    """Returns the step that adds to libexec/settings, which flags.bzl describes."""
    return write("new/libexec/settings", plan_text(entries))

def _archive(path, compiler, architecture, sources):
    """Returns the steps that compile sources below toolchain/runtime, and pack them."""
    driver = ["new/bin/clang", "--no-default-config", "--config=new/bin/%s.cfg" % compiler, "-Qunused-arguments"]
    flags = ["-O2", "-DNDEBUG", "-ffunction-sections", "-fdata-sections", "-iquotekit"] + architecture.branch_protection
    objects = [source.rpartition("/")[2].rpartition(".")[0] + ".o" for source in sources]
    return (
        run(*(driver + flags + ["-c"] + ["kit/toolchain/runtime/" + source for source in sources])) +
        run("new/bin/llvm-ar", "rcsD", path, *objects)
    )

def system_steps(system, host, gcc, has_openmp):
    """Lists the steps that come first.

    Args:
      system: A system's row.
      host: The row of the architecture that the export runs on.
      gcc: The folder of the C++ runtime in its sysroot.
      has_openmp: Whether the LLVM has OpenMP's library.

    Returns:
      Entries of a plan.
    """
    steps = variables(
        ABI = system.abi,
        ARCHITECTURE = system.architecture.name,
        GCC = gcc,
        GLIBC = system.glibc,
        HOST = host.name,
        TRIPLE = system.triple,
    ) + settings([("glibc", system.glibc), ("multiarch", system.architecture.name + "-linux-gnu")])
    if host.name != system.architecture.name:
        steps += settings([("foreign_host", host.name)])
    is_offered = has_openmp and "openmp" in parts_of(system.architecture, host)
    openmp = [("folder", "lib", "llvm/openmp")] if is_offered else []
    for kind, path, source in _COPIES + openmp:
        steps += copy(kind, path, source)
    for name, target in _LINKS.items():
        steps += link("bin/" + name, target)
    return steps

def runtime_steps(kind, architecture):
    """Lists the steps that fill CXX_RUNTIME_FOLDER. They follow the compilers' configuration files.

    Args:
      kind: static, shared or system.
      architecture: The row of the one that they are for.

    Returns:
      Entries of a plan.
    """
    if kind != "system":
        return copy("folder", CXX_RUNTIME_FOLDER, "sysroot/shared") if kind == "shared" else []
    folder = "new/%s/" % CXX_RUNTIME_FOLDER
    steps = copy("folder", CXX_RUNTIME_FOLDER, "old_runtime")
    for name, text in SCRIPTS.items():
        steps += write(folder + name, text + "\n")
    sources = ["cxx/bridge.cc", "cxx/bridge_new.cc", "cxx/bridge_streams.cc"]
    steps += _archive(folder + "bridge.a", "clang++", architecture, sources)
    steps += write("subset.plan", plan_text(SUBSET_RULES + [
        ("archive", "new/sysroot/@GCC@/libstdc++.a"),
        ("bin", "new/bin"),
        ("bridge", folder + "bridge.a"),
        ("new", "new/sysroot/shared/libstdc++.so.6"),
        ("old", folder + "libstdc++.so.6"),
    ]))
    return steps + run("kit/bin/subset", "subset.plan", *[folder + name for name in MADE_BY_SUBSET])

def _dispatch_steps(cpu):
    architecture = cpu.architecture
    known = [table_cpu_info(name) for name in cpus_of(architecture)]
    names = [("name", "%s=%s" % (name, NAMES[name])) for name in NAMES]
    flags = [("flag", "%s=%s" % (each.cpu, each.flags[0])) for each in known]
    sources = ["dispatch.c", architecture.name + "/dispatch_first_call.S"]
    return (
        write("new/libexec/cpus", plan_text(names + flags + table_entries(cpu, known))) +
        _archive("new/libexec/dispatch.a", "clang", architecture, sources) +
        # Each multi-CPU library gets a copy, and a program may take several of those whole.
        run("new/bin/llvm-objcopy", "--weaken", "new/libexec/dispatch.a")
    )

def cpu_steps(cpu):
    """Lists the steps that come last.

    Args:
      cpu: A CpuInfo.

    Returns:
      Entries of a plan.
    """
    architecture = cpu.architecture
    macros = [macro(architecture, name) for name in emitted(architecture, architecture.features)]
    steps = variables(CPU = cpu.cpu, CPU_FLAGS = configuration(cpu.flags)) + settings([
        ("architecture", architecture.title),
        ("emulation", architecture.emulation),
        ("cpu", cpu.cpu),
        ("cpu_flag", cpu.flags),
        ("branch_protection", architecture.branch_protection),
        ("feature", architecture.features.keys()),
        ("feature_macro", macros),
    ])
    for kind in ["library", "program"]:
        defines = guard_defines(cpu, is_library = kind == "library")
        if defines:
            guard = "lib/guard_for_%s.o" % kind
            words = object_flags(architecture, "@TRIPLE@", "new/sysroot", defines)
            steps += run("new/bin/clang", "-iquotekit", "-o", "new/" + guard, "kit/toolchain/runtime/guard.c", *words)
            steps += settings([(kind + "_guard", "<ROOT>/" + guard)])
    steps += _dispatch_steps(cpu)
    return steps + copy("compiler", "bin/cc", "kit/bin/compiler") + copy("compiler", "bin/c++", "kit/bin/compiler")
