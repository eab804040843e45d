"""The wheel as a file, and the package as an import."""

import base64
import csv
import email
import hashlib
import os
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

import marchkit_ml

WHEEL = Path(os.environ["WHEEL"])


def run_python(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(
            [sys.executable, *arguments], capture_output=True, text=True, check=False, cwd=folder
        )


class WheelTest(unittest.TestCase):
    def setUp(self):
        self.archive = self.enterContext(zipfile.ZipFile(WHEEL))
        self.name, self.version, self.tag = WHEEL.stem.split("-", 2)
        self.info = f"{self.name}-{self.version}.dist-info/"

    def headers(self, name):
        return email.message_from_bytes(self.archive.read(self.info + name))

    def test_the_files_name_agrees_with_its_metadata(self):
        self.assertRegex(self.tag, r"^cp311-abi3-manylinux_2_17_x86_64$")
        self.assertEqual(self.headers("WHEEL")["Tag"], self.tag)
        metadata = self.headers("METADATA")
        self.assertEqual((metadata["Name"], metadata["Version"]), ("marchkit-ml", self.version))
        self.assertEqual((metadata["Requires-Python"], metadata["Requires-Dist"]), (">=3.11", None))

    def test_record_has_each_files_hash_and_size(self):
        expected = []
        for path in self.archive.namelist():
            data = self.archive.read(path)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
            own = path.endswith("/RECORD")
            expected.append([path, "", ""] if own else [path, f"sha256={digest}", str(len(data))])
        record = self.archive.read(self.info + "RECORD").decode()
        self.assertEqual(list(csv.reader(record.splitlines())), expected)

    def test_has_the_licences(self):
        paths = self.headers("METADATA").get_all("License-File")
        self.assertEqual(
            {path.split("/")[0] for path in paths} - {"cuda", "hip"},
            {"LICENSE", "NOTICE", "gcc", "glibc"},
        )
        for path in paths:
            self.assertTrue(self.archive.read(f"{self.info}licenses/{path}"), path)

    def test_no_attribute_comes_from_the_machine(self):
        attributes = {(entry.date_time, entry.external_attr) for entry in self.archive.infolist()}
        self.assertEqual(attributes, {((2000, 1, 1, 0, 0, 0), 0o100644 << 16)})


class PackageTest(unittest.TestCase):
    def test_imports_only_the_standard_library(self):
        script = (
            "import sys; before = set(sys.modules); import marchkit_ml;"
            "print(*{m.split('.')[0] for m in set(sys.modules) - before} - sys.stdlib_module_names)"
        )
        self.assertEqual(run_python("-c", script).stdout, "marchkit_ml\n")

    def test_public_names(self):
        names = "Group adasum convert dot_norms pack reduce scale scaled_add unpack"
        self.assertEqual(" ".join(marchkit_ml.__all__), names)

    def test_a_type_checker_takes_arrays_and_refuses_a_list(self):
        script = (
            "import marchkit_ml, numpy\n"
            "marchkit_ml.reduce(numpy.ones(1), [numpy.ones(1)], 'max', stream=None)\n"
            "marchkit_ml.convert(numpy.ones(1), [1.0])\n"
        )
        output = run_python("-m", "mypy", "--strict", "-c", script).stdout
        self.assertRegex(output, r'^<string>:3: error: Argument 2 to "convert".*\nFound 1 error')

    def test_the_process_exits_while_a_daemon_thread_is_in_a_kernel(self):
        script = (
            "import marchkit_ml, numpy, threading\n"
            "x, started = numpy.zeros(1000), threading.Event()\n"
            "def work():\n"
            "    while True: marchkit_ml.scale(x, x, 2); started.set()\n"
            "threading.Thread(target=work, daemon=True).start()\n"
            "started.wait()\n"
        )
        result = run_python("-c", script)
        self.assertEqual((result.returncode, result.stderr), (0, ""))


if __name__ == "__main__":
    unittest.main()
