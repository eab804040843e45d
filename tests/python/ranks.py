"""Runs the checks of a test case on several ranks, each a process of the same script."""

import contextlib
import faulthandler
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

RANK, RANKS = (int(os.environ.get(name, "0")) for name in ("RANK", "RANKS"))
# A folder that only this job has. Its name serves as a group's.
FOLDER = Path(os.environ.get("FOLDER", ""))


def start(case, ranks, variables=lambda rank: {}, wrapper=lambda rank: [], killed=None):
    """Runs the methods of `case` whose names start with "check", and fails if any rank does."""
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        processes = []
        for rank in range(ranks):
            own = {"CASE": case.__name__, "RANK": str(rank), "RANKS": str(ranks), "FOLDER": folder}
            process = subprocess.Popen(
                [*wrapper(rank), sys.executable, sys.argv[0]],
                env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"} | own | variables(rank),
            )
            stack.callback(process.kill)
            processes.append(process)
        statuses = [process.wait() for process in processes]
    assert statuses == [-9 if rank == killed else 0 for rank in range(ranks)], statuses


def main():
    if "CASE" not in os.environ:
        unittest.main()
    faulthandler.dump_traceback_later(400, exit=True)
    loader = unittest.TestLoader()
    loader.testMethodPrefix = "check"
    checks = loader.loadTestsFromName(os.environ["CASE"], sys.modules["__main__"])
    result = unittest.TextTestRunner(failfast=True).run(checks)
    if not result.wasSuccessful() or not result.testsRun:
        # An orderly exit might wait for the other ranks.
        os._exit(1)
