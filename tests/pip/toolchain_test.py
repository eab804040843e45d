"""`marchkit toolchain` and `marchkit run`."""

import os
import re
import shutil
import unittest

from support import RUNFILES, Case, toolchain

LISTING = "find {} -printf '%P %m %y %l\\n' | sort"


class Toolchain(Case):
    def test_wheel_is_small(self):
        (wheel,) = RUNFILES.glob("python/marchkit-*-py3-none-manylinux_2_17_x86_64.whl")
        self.assertLess(wheel.stat().st_size, 10e6)

    def test_gives_what_bazel_gives(self):
        for export, options in {
            "tools/export/export": "",
            "tests/pip/export_haswell": "--cpu=' HasWell' --cxx-runtime=System --polyfills",
            "tests/pip/export_arm": "--cpu neoverse_n1 --glibc=glibc-2.17 --cxx-runtime=shared",
        }.items():
            with self.subTest(options):
                self.sh(f"(cd {RUNFILES} && {export} {self.folder}/bazel)")
                self.sh(f"marchkit toolchain {options} 'with pip'; diff -r bazel 'with pip'")
                self.sh(f"diff <({LISTING.format('bazel')}) <({LISTING.format('with*')})")

    def test_has_the_licences_of_what_it_links(self):
        for text in ["gcc/RUNTIME.LIBRARY.EXCEPTION", "glibc/COPYING.LIB", "llvm/LICENSE.TXT"]:
            self.assertGreater((toolchain() / "licenses" / text).stat().st_size, 1000)

    def test_leaves_native_to_clang_to_refuse_for_another_architecture(self):
        self.write("empty.c", "")
        compiler = toolchain("--cpu=armv8-a") / "bin/cc"
        output = self.says(f"{compiler} -mcpu=native -c empty.c", "unsupported argument", status=1)
        self.assertNotIn("newer CPU", output)

    def test_survives_an_interruption_and_a_second_process(self):
        self.sh("""setsid marchkit toolchain tc &
until [[ -e tc.marchkit-partial/new ]]; do sleep 0.01; done
kill -KILL -- -$!; wait || true
test ! -e tc
marchkit toolchain tc & first=$!
marchkit toolchain tc; wait $first""")
        self.assertEqual(os.listdir(self.folder), ["tc"])
        self.sh(f"diff -r tc {toolchain()}")

    def test_refuses_bad_input(self):
        self.write("mine/notes", "mine")
        for arguments, text in {
            "toolchain --cpu=haswel tc": "Did you mean haswell?",
            "toolchain --cpu=$'\\e[2J' tc": "'\\x1b[2J'",
            "toolchain --glibc=2.31 tc": "2.17, 2.28, 2.34",
            "toolchain --cpu=armv8-a --cxx-runtime=system tc": "Use static or shared",
            "toolchain mine": "is not an exported toolchain",
            "toolchain ''": "the path is empty",
            "compile": "there is no command 'compile'",
        }.items():
            self.says("marchkit " + arguments, text, status=2)
        self.assertEqual(os.listdir(self.folder), ["mine"])

    def test_runs_a_program_on_the_old_system(self):
        self.write(
            "show.c",
            """#include <gnu/libc-version.h>
#include <stdio.h>
int main(int argc, char** argv) {
  printf("%s %d %s %c\\n", gnu_get_libc_version(), !!__builtin_cpu_supports("avx2"), argv[1], getchar());
  return 7;
}""",
        )
        self.sh(f"{toolchain()}/bin/cc show.c -o show")
        self.says("echo a | marchkit run -- ./show --help", "2.17 0 --help a", status=7)
        self.says("echo b | marchkit run --cpu=HASWELL show 'x y'", "2.17 1 x y b", status=7)
        self.says("marchkit run -- ./absent", "there is no program ./absent", status=125)

    def test_the_manuals_first_steps(self):
        manual = (RUNFILES / "docs/pip.md").read_text()
        steps = re.search("```sh\n(marchkit toolchain.*?)```", manual, re.DOTALL)[1]
        self.says(steps.replace("~/", "./"), "Hello")

    def test_passes_audit_and_cpu_on(self):
        self.says(f"marchkit audit --abi=baseline {toolchain()}/bin/cc", "PASS --abi=baseline")
        self.says("marchkit cpu", "Best config")
        self.says("marchkit --help", "marchkit wheel")

    @unittest.skipUnless(shutil.which("gdb") and shutil.which("g++"), "there is no gdb or no g++")
    def test_gdb_prints_the_librarys_types(self):
        self.write(
            "main.cc",
            """#include <string>
#include <vector>
void stop() {}
int main() { std::string text = "some text"; std::vector<int> list = {4, 5}; stop(); }""",
        )
        self.sh(f"{toolchain()}/bin/c++ -g main.cc -o main")
        commands = "-ex 'break stop' -ex run -ex up -ex 'print text' -ex 'print list'"
        output = self.says(
            f"gdb -nx -batch -x {toolchain()}/share/gdb/marchkit.py {commands} main",
            '$1 = "some text"',
        )
        self.assertIn("= {4, 5}", output)


unittest.main()
