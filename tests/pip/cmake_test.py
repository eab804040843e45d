"""An export's functions for CMake, and its command for Meson and Make."""

import re
import shutil
import sys
import sysconfig
import unittest
from pathlib import Path

from support import RUNFILES, Case, toolchain

NEEDS_MAKE = unittest.skipUnless(shutil.which("make"), "there is no make")


def recipe(language):
    return re.search(
        f"```{language}\n(.*?)```", (RUNFILES / "docs/cmake.md").read_text(), re.DOTALL
    )[1]


class Project(Case):
    def setUp(self):
        super().setUp()
        self.variables = {"tc": toolchain()}
        self.copy_example("cmake")

    def configure(self, options="", generator="Ninja", status=0):
        return self.sh(
            f"cmake -S src -B 'a build' -G '{generator}' --toolchain $tc/toolchain.cmake {options}",
            status,
        )

    def build(self, status=0):
        return self.sh("cmake --build 'a build'", status)

    def replace(self, name, old, new):
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))

    def append(self, text):
        self.replace("src/CMakeLists.txt", "add_test(", text + "\nadd_test(")

    def assert_dispatches(self, program, fastest="AVX2"):
        self.says(f"$tc/bin/emulate --cpu=nehalem {program}", "99.5 with SSE2")
        self.says(f"$tc/bin/emulate --cpu=haswell {program}", f"99.5 with {fastest}")


class CMake(Project):
    def check_incremental_builds(self, generator):
        # Only the variants include this header, which they find through a dependency.
        self.write("src/names/name.h", '#define NAME "AVX2"')
        self.replace("src/blur.cc", 'return "AVX2";', '#include "name.h"\nreturn NAME SUFFIX;')
        self.append("""add_library(names INTERFACE)
target_include_directories(names INTERFACE $<BUILD_INTERFACE:${CMAKE_SOURCE_DIR}/names>)
target_compile_definitions(names INTERFACE [[SUFFIX="!"]])
target_link_libraries(blur PRIVATE $<BUILD_INTERFACE:names>)""")
        self.configure(generator=generator)
        self.build()
        self.assert_dispatches("'a build/demo'", "AVX2!")
        self.assertNotRegex(self.build(), "Building|Linking")
        self.write("src/names/name.h", '#define NAME "wide"')
        self.build()
        self.assert_dispatches("'a build/demo'", "wide!")
        self.replace("src/CMakeLists.txt", "CPUS haswell ", "CPUS ")
        self.build()
        self.assert_dispatches("'a build/demo'", "SSE2")
        self.replace("src/CMakeLists.txt", "BlurVariant", "BlurVariant Absent")
        self.assertIn("Absent", self.build(status=1 if generator == "Ninja" else 2))
        self.assertIn("Absent", self.build(status=1 if generator == "Ninja" else 2))

    def test_builds_incrementally_with_ninja(self):
        self.check_incremental_builds("Ninja")

    @NEEDS_MAKE
    def test_builds_incrementally_with_make(self):
        self.check_incremental_builds("Unix Makefiles")

    def test_installs_a_package_that_needs_none_of_this(self):
        self.configure("-DCMAKE_BUILD_TYPE=Release -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON")
        self.build()
        self.write(
            "user/CMakeLists.txt",
            """cmake_minimum_required(VERSION 3.20)
project(user CXX)
find_package(imaging REQUIRED)
add_executable(user ../src/main.cc ../src/imaging.cc)
target_link_libraries(user imaging::blur)""",
        )
        self.sh("""cmake --install 'a build' --prefix prefix; rm -r 'a build' src/blur.*
CXX=$tc/bin/c++ cmake -S user -B user/build -G Ninja -DCMAKE_PREFIX_PATH=$PWD/prefix; ninja -C user/build""")
        self.assert_dispatches("user/build/user")

    def test_exports_only_what_is_named(self):
        self.configure()
        self.build()
        exported = "$tc/bin/nm -DCj --defined-only 'a build/libimaging.so'"
        self.assertEqual(self.sh(exported), "imaging::Show()\n")
        self.append("marchkit_exports(imaging BlurV*)")
        self.build()
        self.assertEqual(self.sh(exported), "BlurVariant\nimaging::Show()\n")
        self.replace("src/imaging.cc", "  Blur(", "  void FromHost();\n  FromHost();\n  Blur(")
        self.assertIn("undefined symbol `imaging::FromHost`", self.build(status=1))
        self.append("marchkit_exports(imaging Misspelt)")
        self.assertIn("`Misspelt` in `exports` matches nothing", self.build(status=1))
        self.sh("test ! -e 'a build/libimaging.so'")

    def test_emulates_and_audits(self):
        self.configure("-DMARCHKIT_EMULATE=ON")
        self.build()
        output = self.says("ctest --test-dir 'a build' --verbose", "with SSE2")
        self.assertIn("PASS --cpu=x86-64", output)
        self.append("target_compile_options(imaging PRIVATE -O3 -mavx2)")
        self.build()
        self.says(
            "ctest --test-dir 'a build' --verbose -R portability", "FAIL --cpu=x86-64", status=8
        )

    def test_takes_the_cpus_of_its_own_architecture(self):
        self.variables = {"tc": toolchain("--cpu=armv8-a")}
        self.replace("src/blur.cc", "defined(__AVX2__)", "defined(__ARM_FEATURE_SVE)")
        self.configure("-DCMAKE_CXX_FLAGS=-march=armv8-a")
        self.build()
        self.says("marchkit run -- 'a build/demo'", "for another architecture", status=125)
        self.says("$tc/bin/emulate --cpu=neoverse-v1 'a build/demo'", "with SSE2")
        self.replace("src/CMakeLists.txt", "CPUS haswell", "CPUS neoverse-v1 haswell")
        self.build()
        self.says("$tc/bin/emulate --cpu=neoverse-v1 'a build/demo'", "with AVX2")
        self.says("ctest --test-dir 'a build' --verbose", "with SSE2")

    def test_refuses_bad_input(self):
        self.replace("src/CMakeLists.txt", "CPUS haswell", "CPUS haswel")
        self.configure()
        self.assertIn("'haswel' names no CPU", self.build(status=1))
        self.replace("src/CMakeLists.txt", "CPUS haswel", "CPUS HasWell")
        self.append("add_executable(loose main.cc imaging.cc $<TARGET_OBJECTS:blur>)")
        self.assertIn("only_multi_cpu_join_can_read", self.build(status=1))
        self.append("target_compile_options(blur PRIVATE -mavx2)")
        self.assertIn("which nothing would check", self.build(status=1))
        self.append("marchkit_exports(blur Blur)")
        self.assertIn("needs a SHARED or MODULE library", self.configure(status=1))

    def check_finds_python(self, python):
        self.write(
            "src/module.c",
            "#include <Python.h>\nPyObject* PyInit_m(void) { return PyLong_FromLong(1); }",
        )
        self.write("host/include/only_on_the_host.h", "")
        self.write(
            "src/CMakeLists.txt",
            """cmake_minimum_required(VERSION 3.20)
project(module C)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED)
Python_add_library(m MODULE module.c)
marchkit_exports(m PyInit_m)
find_path(header only_on_the_host.h PATHS ../host/include)
message("after Python: ${header}")""",
        )
        self.assertIn(
            "after Python: header-NOTFOUND", self.configure(f"'-DPython_EXECUTABLE={python}'")
        )
        self.assertNotIn("warning", self.build())

    def test_finds_python_and_no_other_library_of_the_host(self):
        self.check_finds_python(sys.executable)

    def test_names_a_module_for_arm_as_scikit_build_core_says(self):
        self.write("src/module.c", "int PyInit_m;")
        self.write(
            "src/CMakeLists.txt",
            """cmake_minimum_required(VERSION 3.20)
project(module C)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
Python_add_library(m MODULE module.c WITH_SOABI)""",
        )
        self.sh(
            f"cmake -S src -B build -G Ninja --toolchain {toolchain('--cpu=armv8-a')}/toolchain.cmake "
            f"'-DPython_EXECUTABLE={sys.executable}' -DPython_INCLUDE_DIR={sysconfig.get_path('include')} "
            "-DSKBUILD_SOABI=the-abi; cmake --build build; ls build/m.the-abi.so"
        )

    @unittest.skipUnless(
        list(Path("/usr/include").glob("*/python3*/pyconfig.h")), "there is no Python of Debian's"
    )
    def test_finds_debians_python(self):
        self.check_finds_python("/usr/bin/python3")


class Others(Project):
    @NEEDS_MAKE
    def test_the_manuals_makefile(self):
        self.write("src/Makefile", recipe("make"))
        self.sh("make -C src TOOLCHAIN=$tc")
        self.assert_dispatches("src/demo")

    def test_the_manuals_meson_build(self):
        self.write("src/meson.build", recipe("meson"))
        self.sh("meson setup --cross-file $tc/meson.ini build src; ninja -C build")
        self.assert_dispatches("build/demo")
        self.replace("src/blur.h", "#include <cstddef>", "#error changed")
        self.says("ninja -C build libblur.a", "changed", status=1)


unittest.main()
