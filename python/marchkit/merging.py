"""Joins a project's builds for several CPUs into the first one's folder. docs/wheels.md has the result."""

import hashlib
import os
import shutil
from collections import Counter
from pathlib import Path

from marchkit import binaries, kit
from marchkit.errors import FAILED, Failure, say
from marchkit.stubs import Stubs

_HEADERS = {".h", ".hh", ".hpp", ".hxx", ".cuh"}


class Build:
    def __init__(self, cpu: kit.Cpu, folder: Path) -> None:
        self.cpu, self.folder = cpu, folder
        self.binaries = binaries.find(folder)
        self.needs = {path: binaries.dependencies(path, self.binaries) for path in self.binaries}

    def loaded_with(self, path: Path) -> set[Path]:
        """Returns the file, and all of the wheel's that it needs."""
        found, pending = {path}, [path]
        while pending:
            more = set(self.needs[pending.pop()].values()) - found
            found |= more
            pending += more
        return found

    def identity(self, path: Path) -> frozenset[str]:
        """Two builds of a file can stand in for each other only if their libraries can."""
        return frozenset(self.binaries[each].digest for each in self.loaded_with(path))


def _check_alike(builds: list[Build]) -> None:
    """auditwheel names a library after its content, so one that others need may be in one build only."""
    for build in builds:
        needed = {path for needs in build.needs.values() for path in needs.values()}
        for path in build.binaries.keys() - needed:
            for other in builds:
                if path not in other.binaries:
                    raise Failure(
                        f"the build for {build.cpu.name} has {path}, and that for {other.cpu.name} has not. "
                        "Look above for an error that the project let pass, or leave out one of those CPUs.",
                        FAILED,
                    )


def _to_replace(builds: list[Build]) -> list[Path]:
    """Returns the libraries that get a stub."""
    floor = builds[0]
    differing = [
        path
        for path, binary in floor.binaries.items()
        if binary.is_library
        and binaries.installed_path(path)
        and all(path in build.binaries for build in builds)
        and len({build.identity(path) for build in builds}) > 1
    ]
    # A linker cannot use a stub, and a wheel with headers invites one.
    has_headers = any(file.suffix in _HEADERS for file in floor.folder.rglob("*"))
    linked = [path for path in differing if has_headers and not floor.binaries[path].is_module]
    for path in linked:
        say(
            f"{path} is only built for {floor.cpu.name}: the wheel has headers, so others may link to it."
        )
    kept = {each for path in linked for each in floor.loaded_with(path)}
    return [path for path in differing if path not in kept]


def merge(builds: list[Build], toolchain: Path) -> Counter[str]:
    """Returns how many libraries have a build of their own, for each CPU."""
    _check_alike(builds)
    floor, replaced = builds[0], _to_replace(builds)

    def stored(build: Build, path: Path) -> Path:
        """Returns the file that serves as this build's copy of a library that is replaced."""
        owner = next(each for each in builds if each.identity(path) == build.identity(path))
        # A wheel has no links, so it may hold one library under several names. Those load as one.
        copies = (other for other in replaced if other.parent == path.parent)
        first = next(
            other for other in copies if owner.binaries[other].digest == owner.binaries[path].digest
        )
        return first.with_name(f"{first.name}.{owner.cpu.name}")

    counts: Counter[str] = Counter()
    for build in builds:
        for path, binary in build.binaries.items():
            file = floor.folder / (stored(build, path) if path in replaced else path)
            if file.exists() and file != binary.file:
                continue
            counts[build.cpu.name] += path in replaced
            file.parent.mkdir(parents=True, exist_ok=True)
            # It keeps its soname, by which other packages' libraries may ask for it.
            shutil.move(binary.file, file)
            for name, needed in build.needs[path].items():
                if needed in replaced:
                    binaries.patch(file, "--replace-needed", name, stored(build, needed).name)
    if not replaced:
        return counts

    # The loader takes two libraries of one name for the same, so no other wheel may have this one.
    cpus = [build.cpu for build in builds]
    release = next(floor.folder.glob("*.dist-info")).stem
    mark = hashlib.sha256(f"{release} {cpus}".encode()).hexdigest()[:8]
    chooser = Path(release.partition("-")[0] + ".libs", f"libmarchkit_choice-{mark}.so")
    stubs = Stubs(toolchain, cpus, floor.folder / chooser)
    for path in replaced:
        # dlsym searches a library's dependencies too, which those who use ctypes rely on.
        searched = [
            build.binaries[each]
            for build in builds
            for each in build.loaded_with(path)
            if each in replaced or not floor.binaries[path].is_module
        ]
        stubs.write(
            floor.folder / path,
            floor.binaries[path],
            symbols=[name for binary in searched for name in binary.symbols],
            builds=[stored(build, path).name for build in builds],
            to_chooser=os.path.relpath(
                chooser.parent, (binaries.installed_path(path) or path).parent
            ),
        )
    return counts
