"""`marchkit wheel`."""

import unittest
import zipfile

from support import Case

# A module that needs a library of the wheel's, which ctypes loads too; and one that no CPU changes.
SETUP = """import subprocess
from setuptools import Extension, setup
subprocess.check_call("$CC -O2 -shared count.c -Wl,-soname,libcount.so -o pair/libcount.so", shell=True)
subprocess.check_call(["cp", "pair/libcount.so", "pair/libcount_copy.so"])
setup(name="pair", version="1", packages=["pair"], package_data={"pair": ["*.so", "*.h"]}, ext_modules=[
    Extension("pair.user", ["user.c"], libraries=["count"], library_dirs=["pair"],
              extra_compile_args=["-fopenmp"], extra_link_args=["-lgomp"]),
])"""

COUNT = """#if defined __AVX2__ || defined __ARM_FEATURE_SVE
int count = 256;
#else
int count = 128;
#endif
int next(void) { return ++count; }"""

USER = """#include <Python.h>
int next(void);
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "pair.user", .m_size = -1};
PyMODINIT_FUNC PyInit_user(void) {
#pragma omp parallel num_threads(3)
#pragma omp critical
  next();
  return PyModule_Create(&definition);
}"""

SHOW_COUNT = """import ctypes, os, pair.user
os.environ["MARCHKIT_CPU"] = "x86-64"
by_soname, module = ctypes.CDLL("libcount.so"), ctypes.CDLL(pair.user.__file__)
library = ctypes.CDLL(pair.__path__[0] + "/libcount_copy.so")
handles = [library, by_soname, module]
print("counted", library.next(), *{ctypes.c_int.in_dll(each, "count").value for each in handles})"""

# No Python for Arm is at hand, so this loads the library as ctypes would.
LOAD = """#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char** argv) {
  int (*next)(void) = (int (*)(void))dlsym(dlopen(argv[1], RTLD_NOW), "next");
  printf("counted %d", next());
}"""

SHOW_VARIANT = """import importlib, pickle, pkgutil, smooth, subprocess, sys
assert pickle.loads(pickle.dumps(smooth.variant)) is smooth.variant
assert importlib.reload(smooth._kernels).__name__ == smooth.variant.__module__ == "smooth._kernels"
assert [module.name for module in pkgutil.iter_modules(smooth.__path__)] == ["_kernels"]
assert smooth.brighten(bytes(100)) == b"\\x7f" * 100
print("here", smooth.variant(), flush=True)
subprocess.run([sys.executable, "-c", "import smooth; print('child', smooth.variant())"], check=True)"""


class Wheel(Case):
    def members(self, architecture="x86_64"):
        (wheel,) = (self.folder / "dist").iterdir()
        self.assertIn("manylinux_2_17_" + architecture, wheel.name)
        return zipfile.ZipFile(wheel).namelist()

    def write_pair(self):
        files = {
            "setup.py": SETUP,
            "count.c": COUNT,
            "user.c": USER,
            "pair/__init__.py": "",
            "tests/show.py": SHOW_COUNT,
        }
        for name, text in files.items():
            self.write("src/" + name, text)

    def test_runs_the_best_build_on_each_cpu(self):
        self.copy_example("wheel")
        self.write("src/show it.py", SHOW_VARIANT)
        before = self.sh("find src")
        test = "python {project}/show*"
        output = self.sh(
            f"marchkit wheel --cpus='Haswell, x86_64,skylake-avx512' --test='{test}' src"
        )
        self.assertRegex(
            output,
            r"(?s)x86-64\nhere SSE2\nchild SSE2.*emulated haswell\nhere AVX2\nchild AVX2",
        )
        self.assertRegex(output, "SKIPPED on skylake-avx512|here AVX-512")
        self.assertEqual(self.sh("find src"), before)
        self.assertEqual(len([name for name in self.members() if "_kernels.cpython" in name]), 4)
        self.says("marchkit audit --cpu=x86-64 dist/*", "PASS --cpu=x86-64")
        self.says("python -m auditwheel show dist/* | tr '\\n' ' '", "manylinux_2_")

        self.sh("python -m pip install --quiet --target site dist/*")
        self.says("MARCHKIT_CPU=nehalem PYTHONPATH=site python src/show*", "here SSE2")
        # Only the stub vouches for a build.
        self.says(
            "marchkit audit --cpu=x86-64 site/smooth/*.haswell", "FAIL --cpu=x86-64", status=1
        )
        self.says(
            "rm site/smooth/*.so.*; PYTHONPATH=site python -c 'import smooth'",
            "ImportError",
            status=1,
        )

    def test_gives_all_its_libraries_one_choice_and_bundles_openmp(self):
        self.write_pair()
        output = self.sh(
            "marchkit wheel --cpus=x86-64,haswell,broadwell --test='python {project}/tests/show.py' src"
        )
        self.assertRegex(output, "(?s)counted 132 132\n.*counted 260 260\n.*counted 260 260\n")
        self.assertIn("PASSED marchkit audit --cpu=k8-sse3 ", output)
        members = self.members()
        self.assertIn("pair/libcount.so.haswell", members)
        self.assertNotIn("pair/libcount.so.broadwell", members)
        self.assertEqual(len([name for name in members if "libomp" in name]), 1)
        self.assertIn("pair-1.dist-info/licenses/toolchain/llvm/LICENSE.TXT", members)

    def test_leaves_a_library_whole_that_others_may_link_to(self):
        self.write_pair()
        self.write("src/pair/count.h", "int next(void);")
        self.says(
            "marchkit wheel --cpus=nehalem,haswell src",
            "pair/libcount.so is only built for nehalem",
        )
        self.assertNotIn("pair/libcount.so.haswell", self.members())
        self.sh("python -m pip install --quiet --target site dist/*")
        self.sh("marchkit toolchain tc")
        script = (
            'PYTHONPATH=site tc/bin/emulate --cpu=core2 --host-libraries "$(command -v python)"'
        )
        self.assertRegex(
            self.sh(script + " src/tests/show.py", status=1),
            "ImportError: .* cannot run on this CPU",
        )

    def test_builds_for_arm(self):
        self.write_pair()
        self.write("load.c", LOAD)
        self.says("marchkit wheel --cpus=armv8-a src", "has no OpenMP library", status=1)
        self.sh("sed -i '/-fopenmp/c )' src/setup.py")
        self.variables = {"CFLAGS": "-march=armv8-a"}
        output = self.sh("marchkit wheel --cpus=armv8-a,neoverse-v1 --test=false src")
        self.assertIn("PASSED marchkit audit --cpu=armv8-a --abi=manylinux_2_17\nSKIPPED", output)
        self.assertRegex(
            " ".join(self.members("aarch64")), r"user.cpython-\d+-aarch64-linux-gnu.so "
        )
        self.sh("python -m zipfile -e dist/* site; marchkit toolchain --cpu=armv8-a tc")
        self.sh("tc/bin/cc load.c -ldl -o load")
        for cpu, count in [("neoverse-n1", 129), ("neoverse-v1", 257)]:
            self.says(
                f"tc/bin/emulate --cpu={cpu} ./load site/pair/libcount.so", f"counted {count}"
            )

    def test_builds_an_sdist_for_one_cpu(self):
        self.copy_example("wheel")
        self.sh("python -m build --sdist --outdir sdist src; marchkit wheel sdist/*")
        self.assertEqual(len([name for name in self.members() if ".so" in name]), 1)

    def test_leaves_no_wheel_when_it_fails(self):
        self.copy_example("wheel")
        self.says(
            "CFLAGS=-march=native marchkit wheel src", "-march=native, which raises", status=1
        )
        self.says(
            "CFLAGS=-mavx2 marchkit wheel src", "raise the wheel's floor above x86-64", status=1
        )
        self.says(
            "marchkit wheel --test='exit 3' src",
            "x86-64, with status 3",
            status=1,
        )
        self.write("src/kernels.c", "#error a mistake")
        self.says("marchkit wheel src", "kernels.c:1:2: error: a mistake", status=1)
        self.says("marchkit wheel src/kernels.c", "is not an sdist", status=2)
        self.says("marchkit wheel src/src", "neither pyproject.toml nor setup.py", status=2)
        self.says("marchkit wheel --python=absent src", "does not run", status=2)
        self.assertEqual(self.sh("ls -A"), "src\n")


unittest.main()
