"""Copies a project, so that each build starts afresh and the original stays as it is."""

import shutil
import subprocess
from pathlib import Path

from marchkit import cache
from marchkit.errors import Failure, call

PROJECT_FILES = ["pyproject.toml", "setup.py"]

# Each marks a folder that CMake, Meson, cargo or venv has made.
_MADE = ["CMakeCache.txt", "meson-private", "CACHEDIR.TAG", "pyvenv.cfg"]


def _is_project(folder: Path) -> bool:
    return any((folder / name).is_file() for name in PROJECT_FILES)


def check(source: Path) -> None:
    if not source.exists():
        raise Failure(f"there is no {source}. Name a project's folder or an sdist.")
    if source.suffix == ".whl":
        raise Failure(f"{source} is built already. Name the project's folder or its sdist.")
    if source.is_dir() and not _is_project(source):
        raise Failure(
            f"{source} has neither pyproject.toml nor setup.py. Name the folder that has."
        )


def _top(project: Path) -> Path:
    """A project inside a git repository may use the rest of it."""
    if shutil.which("git"):
        command = ["git", "ls-files", "--full-name", "-z", "--", *PROJECT_FILES]
        listed = subprocess.run(command, cwd=project, capture_output=True, check=False).stdout
        if listed:
            return (project / "_").parents[listed.split(b"\0")[0].count(b"/")]
    return project


def _is_output(path: Path) -> bool:
    """A back end would take what another compiler has left there for up to date."""
    if path.parent.name == "build" and path.name.startswith(("temp.", "lib.", "bdist.")):
        return True
    return not _is_project(path) and any((path / mark).exists() for mark in _MADE)


def copy(source: Path, folder: Path, leave_out: list[Path]) -> Path:
    """Fills the folder anew, and returns the project's place in it."""
    shutil.rmtree(folder, ignore_errors=True)
    if source.is_dir():
        project = source.resolve()
        top = _top(project)

        def ignore(parent: str, names: list[str]) -> list[str]:
            paths = [Path(parent, name) for name in names]
            return [
                path.name
                for path in paths
                if path.is_socket()
                or path.is_fifo()
                or (
                    path.is_dir()
                    and not project.is_relative_to(path)
                    and (path in leave_out or _is_output(path))
                )
            ]

        shutil.copytree(top, folder, symlinks=True, ignore=ignore)
        return folder / project.relative_to(top)

    folder.mkdir()
    damaged = Failure(f"{source} is not an sdist, or is damaged. Download or build it again.")
    bsdtar = cache.installed("archiver") / "bin/bsdtar"
    call(bsdtar, "-x", "--no-same-owner", "-f", source.absolute(), "-C", folder, failure=damaged)
    for project in [folder, *folder.iterdir()]:
        if _is_project(project):
            return project
    raise Failure(f"{source} has neither pyproject.toml nor setup.py. Name a project's sdist.")
