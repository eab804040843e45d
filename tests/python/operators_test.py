"""examples/operators, built against the framework that is installed, audited and loaded."""

import importlib.util
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path


class OperatorsTest(unittest.TestCase):
    def test_the_operator_builds_passes_and_runs(self):
        name = "torch" if importlib.util.find_spec("torch") else "tensorflow"
        checkout = Path("WORKSPACE").resolve().parent
        project = Path(os.environ["TEST_TMPDIR"], "operators")
        shutil.copytree(
            checkout / "examples/operators",
            project,
            ignore=shutil.ignore_patterns("bazel-*", "frameworks"),
        )
        (project / "frameworks").symlink_to(Path(importlib.util.find_spec(name).origin).parents[1])

        bazel = [checkout / "tools/bazel", "--max_idle_secs=15"]
        ours = [f"--override_repository=marchkit={checkout}", "--disk_cache=~/.cache/marchkit/disk"]
        targets = [f":{name}_operator", f":{name}_portability_test"]
        subprocess.check_call(
            [*bazel, "test", "--test_output=errors", *ours, *targets], cwd=project
        )
        library = project / f"bazel-bin/lib{name}_operator.so"
        output = subprocess.check_output([sys.executable, project / f"try_{name}.py", library])
        self.assertIn(b"The same as", output)
        self.assertNotIn(b"_solib", library.read_bytes())


if __name__ == "__main__":
    unittest.main()
