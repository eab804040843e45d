"""What the outside suites share. run.sh sets TOOLCHAIN and EMULATE; run_audit.sh does not."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).parent
TOOLCHAIN = Path(os.environ.get("TOOLCHAIN", ""))
EMULATE = os.environ.get("EMULATE", "")
SCRATCH = Path(os.environ["TEST_TMPDIR"])


def fetch(suite, file, sha256, member):
    """Returns the folder in the user's cache that holds a member of a Debian source."""
    command = ["third_party/debian/fetch.sh", suite, file, sha256, member]
    return Path(subprocess.check_output(command, text=True).strip())


def run(command, folder, seconds=1200, **variables):
    """Runs a shell command, and ends all of its processes after a time."""
    return subprocess.run(
        ["timeout", "--signal=KILL", str(seconds), "bash", "-ec", "ulimit -c 0\n" + command],
        cwd=folder,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )


def on_all_cores(function, names):
    """Returns the function's result for each name that --test_filter lets through."""
    names = [name for name in names if re.search(os.environ.get("TESTBRIDGE_TEST_ONLY", ""), name)]
    assert names, "--test_filter matches nothing."
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        return dict(zip(names, pool.map(function, names), strict=True))
