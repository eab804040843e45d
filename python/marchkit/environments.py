"""Virtual environments of the Python that a wheel is for."""

import os
import shutil
import sys
from collections.abc import Collection
from pathlib import Path

from marchkit.errors import FAILED, Failure, call


def find_python(name: str) -> Path:
    """Returns the interpreter itself, where `name` may be a shim that goes by the current folder."""
    failure = Failure(f"--python={name} does not run. Give the path of a Python 3.")
    program = shutil.which(os.path.expanduser(name))
    if program is None:
        raise failure
    python = Path(call(program, "-c", "import sys, venv; print(sys.executable)", failure=failure))
    if not python.is_file():
        raise failure
    return python


def create(python: Path, folder: Path) -> Path:
    """Returns the new environment's interpreter. Debian's Python may have no pip to put there."""
    call(python, "-m", "venv", "--without-pip", folder)
    return folder / "bin/python"


def variables(python: Path) -> dict[str, str]:
    """Returns this process's variables, as if that environment were active."""
    kept = {
        k: v for k, v in os.environ.items() if k not in ["PYTHONHOME", "PYTHONPATH", "MARCHKIT_CPU"]
    }
    return kept | {"PATH": f"{python.parent}:{os.environ.get('PATH', os.defpath)}"}


def install(python: Path, requirements: Collection[str]) -> None:
    if not requirements:
        return
    pip = [sys.executable, "-m", "pip", "--python", str(python), "--disable-pip-version-check"]
    call(
        *pip,
        "install",
        "--quiet",
        "--no-warn-script-location",
        "--",
        *sorted(requirements),
        failure=Failure(
            f"pip cannot install {', '.join(sorted(requirements))}. Its reason is above.", FAILED
        ),
    )
