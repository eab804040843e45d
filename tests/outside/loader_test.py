"""Holds the auditor's verdicts on outside files to those of glibc's real loaders.

Each file is audited alone and loaded alone, so on both sides it has only the system's libraries
and those that it finds through $ORIGIN.
"""

import os
import unittest
from collections import Counter
from pathlib import Path

import corpus
from auditor import Tally, audit
from loaders import System, read_binary
from support import SCRATCH, on_all_cores

# Each ABI's glibc, and the lock of its C++ runtime.
SYSTEMS = {
    "centos-7": ("2.17", "old_runtime"),
    "almalinux-8": ("2.28", "gcc8_runtime"),
    "almalinux-9": ("2.34", "gcc11_runtime"),
}

# Why the auditor may fail a file that loads, as Tally takes it. The corpus needs no such reason.
EXPLANATIONS = {}


def find_binaries():
    """Returns each file by a name that starts with its origin."""
    packages = {f"Debian/{name}": folder for name, folder in corpus.debs().items()}
    packages |= {f"conda-forge/{lock}": corpus.conda(lock) for lock in ["audit_corpus", "python"]}
    packages |= {f"PyPI/{name}": folder / "files" for name, folder in corpus.wheels().items()}
    return {
        f"{name}/{path.relative_to(folder)}": binary
        for name, folder in packages.items()
        for path in sorted(folder.rglob("*"))
        if (binary := read_binary(path, folder))
    }


class Loaders(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.binaries = find_binaries()
        cls.systems = {abi: System(*parts, SCRATCH) for abi, parts in SYSTEMS.items()}

    def compare(self, abi):
        def judge(name):
            binary = self.binaries[name]
            return audit(binary.path, f"--abi={abi}"), self.systems[abi].objections(binary)

        tally, passes = Tally(EXPLANATIONS), Counter()
        for name, (report, objections) in on_all_cores(judge, self.binaries).items():
            tally.add(name, [abi], report, objections)
            passes[Path(name).parts[0]] += report["ok"]
        tally.show(f"{abi}, glibc {SYSTEMS[abi][0]}")
        print(f"  Passes by origin: {dict(passes)}", flush=True)
        return tally, passes

    def test_corpus_is_large_and_mixed(self):
        origins = Counter(Path(name).parts[0] for name in self.binaries)
        print(f"{origins.total()} files: {dict(origins)}", flush=True)
        self.assertGreaterEqual(origins.total(), 1000)
        self.assertGreaterEqual(min(origins[key] for key in ["Debian", "conda-forge", "PyPI"]), 300)

    def test_verdicts_agree(self):
        for abi in SYSTEMS:
            with self.subTest(abi):
                tally, passes = self.compare(abi)
                if tally.faults:
                    self.fail("\n".join(["", *tally.faults]))
                if not os.environ.get("TESTBRIDGE_TEST_ONLY"):
                    self.assertGreaterEqual(tally.counts["both pass"], 1000)
                    self.assertGreaterEqual(tally.counts["both fail"], 500)
                    self.assertGreaterEqual(min(passes.values()), 200)

    def test_wheels_that_pass_load(self):
        """A wheel is audited whole, so its libraries are judged as its modules load them."""
        passes = 0
        for name, folder in corpus.wheels().items():
            files = [file for file in self.binaries.values() if file.package == folder / "files"]
            roots = [file for file in files if file.is_python_module or file.interpreter]
            for abi, system in self.systems.items():
                if roots and audit(folder / name, f"--abi={abi}")["ok"]:
                    passes += 1
                    with self.subTest(wheel=name, abi=abi):
                        self.assertEqual([why for f in roots for why in system.objections(f)], [])
        print(f"Whole wheels pass {passes} times.", flush=True)
        self.assertGreaterEqual(passes, 25)


if __name__ == "__main__":
    unittest.main()
