"""The kit that Bazel wrote into this package, and its tables. tools/export/kit.bzl describes it."""

import difflib
import functools
import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from marchkit.errors import Failure, call

FOLDER = Path(__file__).resolve().parent / "kit"
PROGRAMS = FOLDER / "bin"


@dataclass(frozen=True)
class Cpu:
    name: str
    architecture: str
    baseline: str
    emulated: bool
    features: list[str]
    llvm_name: str
    parts: list[str]
    rank: int

    def runs(self, other: "Cpu") -> bool:
        """Returns whether this CPU runs a build for the other."""
        return self.architecture == other.architecture and set(other.features) <= set(self.features)


@dataclass(frozen=True)
class System:
    name: str
    abi: str
    architecture: str
    glibc: str


@functools.cache
def table() -> Any:
    return json.loads((FOLDER / "table.json").read_text())


@functools.cache
def digest() -> str:
    """Tells this kit from any other, in the names of what is made from it."""
    whole = hashlib.sha256()
    for path in sorted(FOLDER.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            whole.update(bytes(path.relative_to(FOLDER)) + path.read_bytes())
    return whole.hexdigest()[:16]


def squash(name: str) -> str:
    """Drops letter case and punctuation, as toolchain/cpu/names.bzl does."""
    return "".join(filter(str.isalnum, name.lower()))


def host_baseline() -> str:
    """Returns the CPU that any machine of this one's architecture stands in for."""
    return str(table()["host_baseline"])


def this_machine() -> Any:
    return json.loads(call(PROGRAMS / "marchkit", "cpu", "--json"))


def find_cpu(text: str) -> Cpu:
    names = {squash(name): cpu for name, cpu in table()["names"].items()}
    name = this_machine()["config"] if squash(text) == "native" else names.get(squash(text))
    if name is None:
        near = difflib.get_close_matches(squash(text), names, n=1)
        hint = f"Did you mean {names[near[0]]}? " if near else ""
        raise Failure(f"there is no CPU '{text}'. {hint}Use one of: {' '.join(table()['cpus'])}")
    return Cpu(name, **table()["cpus"][name])


def by_rank(cpus: Iterable[Cpu]) -> list[Cpu]:
    """Puts first the CPU whose build the others share. Of two equals, the later is chosen."""
    ranked = sorted({cpu.name: cpu for cpu in cpus}.values(), key=lambda cpu: cpu.rank)
    for cpu in ranked[1:]:
        if cpu.architecture != ranked[0].architecture:
            raise Failure(f"{ranked[0].name} and {cpu.name} are of two architectures. Keep one.")
        if not cpu.runs(ranked[0]):
            raise Failure(
                f"{cpu.name} cannot run what is built for {ranked[0].name}, the least of the CPUs. "
                f"Add one that both can run, such as {cpu.baseline}."
            )
    return ranked


def find_system(cpu: Cpu, glibc: str | None) -> System:
    text = table()["baseline_glibc"] if glibc is None else glibc
    systems = [System(name, **row) for name, row in table()["systems"].items()]
    offered = [system for system in systems if system.architecture == cpu.architecture]
    for system in offered:
        if squash(system.glibc) == squash(text).removeprefix("glibc"):
            return system
    raise Failure(
        f"glibc '{text}' is not offered. Use the newest of these that your oldest system has: "
        + ", ".join(system.glibc for system in offered)
    )


def write_plan(path: Path, entries: Iterable[tuple[str, object]]) -> Path:
    """Writes an engine's input, in the format of toolchain/support/plan.h."""
    lines = (
        key + " " + str(value).replace("\\", "\\\\").replace("\n", "\\n") + "\n"
        for key, value in entries
    )
    path.write_text("".join(lines), errors="surrogateescape")
    return path
