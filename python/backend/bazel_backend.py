"""Lets pip install marchkit from a checkout or a git URL: it has Bazel build //python:wheel."""

import shutil
import subprocess
import tempfile
from pathlib import Path

_BAZEL = Path(__file__).resolve().parents[2] / "tools/bazel"


class UnsupportedOperation(Exception):
    """PEP 517 gives it this name."""


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("marchkit has no sdist. Use tools/dev/source_archive.sh.")


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    # pip's checkout is temporary, so nothing of Bazel's may outlive it but the shared caches.
    with tempfile.TemporaryDirectory(prefix="marchkit-") as scratch:
        bazel = ["bash", str(_BAZEL), f"--output_base={scratch}/base"]
        try:
            subprocess.run(
                [*bazel, "build", f"--symlink_prefix={scratch}/", "//python:wheel"], check=True
            )
            (wheel,) = Path(scratch, "bin/python").glob("*.whl")
            shutil.copyfile(wheel, Path(wheel_directory, wheel.name))
        finally:
            subprocess.run(
                [*bazel, "clean", "--expunge", f"--symlink_prefix={scratch}/"], check=False
            )
    return wheel.name
