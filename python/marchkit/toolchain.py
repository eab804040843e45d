"""Runs the installer on the kit, for a whole toolchain or for its emulator alone."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from marchkit import cache, kit
from marchkit.errors import Failure, call

RUNTIMES = ["static", "system", "shared"]


def _install(
    folder: Path,
    cpu: kit.Cpu,
    system: kit.System,
    plans: Sequence[str],
    with_llvm: bool,
    is_kept: bool = True,
) -> str:
    with tempfile.TemporaryDirectory(prefix="marchkit-") as name:
        scratch = Path(name)
        inputs = {"kit": kit.FOLDER, "sysroot": cache.sysroot(system)}
        if with_llvm:
            inputs["llvm"] = cache.link_llvm(scratch / "llvm")
        if "system_runtime" in cpu.parts:
            inputs["old_runtime"] = cache.link_old_runtime(scratch / "old_runtime")
        entries = [("input", f"{name}={path}") for name, path in inputs.items()]
        # LLVM's libraries are two thirds of an export.
        entries += [] if is_kept else [("borrow", "llvm/lib")]
        own = kit.write_plan(scratch / "plan", entries)
        parts = [*plans, f"emulators/{system.name}", f"emulated/{cpu.name}"]
        return call(
            kit.PROGRAMS / "install", folder.absolute(), own, *(kit.FOLDER / part for part in parts)
        )


def export(
    folder: Path,
    cpu: kit.Cpu,
    system: kit.System,
    runtime: str = "static",
    polyfills: bool = False,
    is_kept: bool = True,
) -> str:
    """Returns the installer's message. An export that is not kept depends on the cache."""
    if runtime == "system" and "system_runtime" not in cpu.parts:
        raise Failure(f"--cxx-runtime=system is not offered for {cpu.name}. Use static or shared.")
    flavour = runtime + ("-polyfills" if polyfills else "")
    plans = [f"systems/{system.name}", f"flavours/{flavour}", f"cpus/{cpu.name}"]
    return _install(folder, cpu, system, plans, with_llvm=True, is_kept=is_kept)


def emulator(cpu: kit.Cpu, system: kit.System) -> Path:
    """Returns an export's bin/emulate."""

    def make(folder: Path) -> None:
        _install(folder, cpu, system, [], with_llvm=False)

    return cache.made_once(f"emulator-{system.name}-{cpu.name}", make) / "bin/emulate"


def launcher(baseline: kit.Cpu) -> Path:
    """Returns the launcher of a release for several CPUs."""

    def make(folder: Path) -> None:
        with tempfile.TemporaryDirectory(prefix="marchkit-") as scratch:
            system = kit.find_system(baseline, None)
            export(Path(scratch, "toolchain"), baseline, system, is_kept=False)
            flags = ["-O2", "-iquote.", "toolchain/runtime/launcher/launcher.c"]
            call(f"{scratch}/toolchain/bin/cc", *flags, "-o", folder / "launcher", cwd=kit.FOLDER)

    return cache.made_once("launcher-" + baseline.name, make) / "launcher"
