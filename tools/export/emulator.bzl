"""The installer's steps that give an export bin/emulate."""

load("//toolchain/export:steps.bzl", "copy", "run", "write")
load("//toolchain/support:plan.bzl", "plan_text")
load("//tools/emulate:emulate.bzl", "cpu_entries", "needs_init_once", "system_entries")
load("//tools/emulate:qemu.bzl", "find_qemu_arguments")

visibility("private")

_FOLDER = "libexec/emulator/"

def emulator_steps(system, host, scripts):
    """Lists the steps for a system. The plan that they write still lacks the CPU.

    Args:
      system: A system's row.
      host: The row of the architecture that the export runs on.
      scripts: The kit's paths of what find_qemu.sh runs on.

    Returns:
      Entries of a plan.
    """
    paths = system_entries(system)
    libraries = ["sysroot/" + system.library_folder, "sysroot/" + system.loader]
    libraries += ["old_runtime"] if "system_runtime" in system.architecture.parts else []
    libraries += ["kit/bin/libmarchkit_init_once.so"] if needs_init_once(system, host) else []
    arguments = find_qemu_arguments(system.architecture, host)
    places = [("root", "root"), ("qemu", arguments[0]), ("qemu_lacks", "lacks")]
    steps = copy("program", "bin/emulate", "kit/tools/export/emulate.sh")
    steps += copy("program", _FOLDER + "runner", "kit/bin/runner")
    for path in scripts:
        steps += copy("file", _FOLDER + path, "kit/" + path)
    return steps + (
        write("root.plan", plan_text(paths + [("library", libraries)])) +
        run("kit/bin/make_root", "root.plan", "root") +
        copy("folder", _FOLDER + "root", "root") +
        write("new/%sqemu" % _FOLDER, "\n".join(arguments) + "\n") +
        write("new/%splan" % _FOLDER, plan_text(paths + places))
    )

def emulated_cpu_steps(cpu):
    """Returns the step that completes that plan, for a CpuInfo."""
    return write("new/%splan" % _FOLDER, plan_text(cpu_entries(cpu)))
