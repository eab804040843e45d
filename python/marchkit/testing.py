"""Runs the user's command against an installed wheel, once for each CPU."""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from marchkit import environments, kit, toolchain
from marchkit.errors import FAILED, Failure, call, say

# Python takes its environment, and sys.executable, from argv[0]. So its subprocesses come here too.
_EMULATED_PYTHON = """#!/bin/sh
QEMU_ARGV0={python} exec {emulate} --host-libraries {real} "$@"
"""


def _emulator(cpu: kit.Cpu, system: kit.System, python: Path) -> Path | None:
    """The interpreter is for this system, so only the CPU is emulated."""
    if not cpu.emulated:
        return None
    emulate = toolchain.emulator(cpu, system)
    # This fetches QEMU, and shows the progress.
    call(emulate, "--help")
    command: list[str | Path] = [emulate, "--host-libraries", python, "-c", ""]
    with tempfile.TemporaryDirectory(prefix="marchkit-") as for_core_dump:
        probe = subprocess.run(
            command, cwd=for_core_dump, input="", capture_output=True, text=True, check=False
        )
    if probe.returncode:
        say(f"{python} does not start on an emulated {cpu.name}: {probe.stderr.strip()}")
    return None if probe.returncode else emulate


def _choose_interpreter(python: Path, real: Path, emulate: Path | None) -> None:
    for program in python.parent.glob("python*"):
        if not program.name.removeprefix("python").strip("0123456789.t"):
            program.unlink()
            if emulate is None:
                program.symlink_to(real)
                continue
            words = {"python": python, "emulate": emulate, "real": real}
            program.write_text(
                _EMULATED_PYTHON.format_map({k: shlex.quote(str(v)) for k, v in words.items()})
            )
            program.chmod(0o755)


def test(command: str, python: Path, cpus: list[kit.Cpu], system: kit.System) -> list[str]:
    """`python` is that of an environment with the wheel. Returns a line for each CPU."""
    real, results = python.resolve(), []
    for cpu in cpus:
        emulate = _emulator(cpu, system, real)
        if emulate is None and not set(cpu.features) <= set(kit.this_machine()["features"]):
            results.append(f"SKIPPED on {cpu.name}: neither QEMU nor this machine can run it")
            continue
        where = (
            f"an emulated {cpu.name}" if emulate else f"this machine, with MARCHKIT_CPU={cpu.name}"
        )
        say(f"testing on {where}")
        _choose_interpreter(python, real, emulate)
        variables = environments.variables(python) | {"VIRTUAL_ENV": str(python.parents[1])}
        variables |= {} if emulate else {"MARCHKIT_CPU": cpu.name}
        # In the project's folder, Python would import the sources and not the wheel.
        with tempfile.TemporaryDirectory(dir=python.parents[1]) as empty:
            status = subprocess.run(
                command, shell=True, cwd=empty, env=variables, stdout=sys.stderr, check=False
            ).returncode
        if status:
            raise Failure(f"the test failed on {where}, with status {status}.", FAILED)
        results.append(f"PASSED on {where}")
    return results
