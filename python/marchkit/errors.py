"""What ends a command, and how commands talk."""

import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

FAILED = 1
TROUBLE = 2


class Failure(Exception):
    """Its message names the cause and the fix. It is empty if another program has said those."""

    def __init__(self, message: str, status: int = TROUBLE) -> None:
        super().__init__(message)
        self.status = status


def printable(text: object) -> str:
    """Escapes what a terminal could take for a command."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))


def say(message: str) -> None:
    print("marchkit:", printable(message), file=sys.stderr, flush=True)


def call(
    *command: str | Path,
    failure: Failure | None = None,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> str:
    """Returns a command's output, and passes its errors on."""
    result = subprocess.run(
        command,
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        errors="surrogateescape",
        check=False,
    )
    if result.returncode:
        raise failure or Failure("")
    return result.stdout.removesuffix("\n")
