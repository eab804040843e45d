"""A test case that runs shell scripts in a folder of its own."""

import functools
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

RUNFILES = Path.cwd()


@functools.cache
def toolchain(*options):
    folder = Path(tempfile.mkdtemp()) / "toolchain"
    subprocess.run(["marchkit", "toolchain", *options, folder], check=True)
    return folder


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.variables = {}

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text + "\n")

    def copy_example(self, name):
        shutil.copytree(RUNFILES / "examples" / name, self.folder / "src")

    def sh(self, script, status=0):
        """Returns both streams."""
        result = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=self.folder,
            env=os.environ | {key: str(value) for key, value in self.variables.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.assertEqual(result.returncode, status, f"{script}\n{result.stdout}")
        return result.stdout

    def says(self, script, text, status=0):
        output = self.sh(script, status)
        self.assertIn(text, output)
        self.assertNotIn("marchkit/cli.py", output)
        return output
