"""`marchkit release`."""

import json
import unittest

from support import Case, toolchain

# As `make install DESTDIR=$1` would, for the prefix /opt/app. libouter is not part of it.
INSTALL = """install_into() {
  mkdir -p $1/{bin,lib/pkgconfig,share/empty}
  $tc/bin/cc -g -O2 $2 -shared inner.c -Wl,-soname,libinner.so.1 -o $1/lib/libinner.so.1.0 \\
    -Louter -louter -Wl,-rpath,$PWD/outer
  ln -s libinner.so.1.0 $1/lib/libinner.so.1
  ln -s /opt/app/lib/libinner.so.1 $1/lib/libinner.so
  $tc/bin/cc -g $2 main.c $1/lib/libinner.so.1 -Wl,-rpath,/opt/app/lib -o $1/bin/app
  printf 'prefix=/opt/app\\nlibdir=/opt/app/lib\\nLibs: -L/opt/app/lib\\n' > $1/lib/pkgconfig/inner.pc
  echo "libdir='/opt/app/lib'" > $1/lib/libinner.la
  printf '#!/bin/sh\\nls /opt/app/share\\n' | install /dev/stdin $1/share/script
}
"""


class Release(Case):
    def setUp(self):
        super().setUp()
        self.variables = {"tc": toolchain()}
        self.write("outer.c", "int outer(void) { return 42; }")
        self.write(
            "inner.c",
            """#include <stdio.h>
int outer(void);
void inner(float* x) {
#ifdef __AVX2__
  printf("AVX2 %d %g\\n", outer(), x[0] * x[1]);
#else
  printf("SSE2 %d %g\\n", outer(), x[0] * x[1]);
#endif
}""",
        )
        self.write("main.c", "void inner(float*);\nint main(void) { inner((float[]){2, 3}); }")
        self.sh("mkdir outer; $tc/bin/cc -shared outer.c -o outer/libouter.so")
        self.sh(INSTALL + "install_into plain ''; install_into wide -march=haswell")

    def unpack(self):
        self.sh("""rm -r plain wide outer; mkdir 'far away'; cd 'far away'
tar xf ../out/app.tar.gz; cd app; sha256sum --quiet --check SHA256SUMS""")
        return json.loads((self.folder / "far away/app/manifest.json").read_text())

    def test_makes_one_tree_relocatable(self):
        state = "find plain -printf '%p %m %l %T@\\n' -type f -exec sha256sum {} +"
        before = self.sh(state)
        output = self.says("marchkit release -o out/app.tar.gz plain", "--license=libouter.so=FILE")
        self.assertIn("share/script names /opt/app", output)
        self.assertEqual(self.sh(state), before)
        self.sh(
            "cp -r plain 'a copy'; marchkit release 'a copy/' -o again/app.tar.gz; diff -r out again"
        )
        self.sh("$tc/bin/nm plain/bin/app | sed -n 's/ T main$//p' > address")
        self.sh("cd out; sha256sum --check app.sha256")

        self.assertEqual(self.unpack()["missing_licenses"], ["libouter.so"])
        self.says("marchkit run -- far*/app/bin/app", "SSE2 42 6")
        self.says(
            "cat far*/app/lib/pkgconfig/inner.pc",
            "prefix=${pcfiledir}/../..\nlibdir=${prefix}/lib\nLibs: -L${prefix}/lib",
        )
        self.sh(
            "cd far*/app; test -f lib/libinner.so -a -x share/script -a -d share/empty -a ! -e lib/libinner.la"
        )
        self.assertNotRegex(
            self.sh("$tc/bin/llvm-readelf -dS far*/app/{bin/app,lib/*.so}"),
            "debug_info|/opt|/outer",
        )
        self.sh("tar xf out/app.debug.tar.gz -C far*")
        self.says("$tc/bin/llvm-symbolizer --obj far*/app/bin/app 0x$(cat address)", "main.c:2")

    def test_chooses_among_several_trees(self):
        self.write("COPYING", "terms")
        self.sh(
            "marchkit release --license='libouter*=COPYING' -o out/app.tar.gz Haswell=wide x86_64=plain"
        )
        manifest = self.unpack()
        self.assertEqual(
            [build["cpu"] for build in manifest["builds"]], ["x86-64", "x86-64", "haswell"]
        )
        self.assertEqual(manifest["missing_licenses"], [])
        self.says("MARCHKIT_CPU=x86-64 far*/app/bin/app", "SSE2 42 6")
        self.says("marchkit run --cpu=haswell -- far*/app/bin/app.haswell", "AVX2 42 6")
        self.assertEqual(len(list(self.folder.glob("far*/app/lib*/libouter.so"))), 1)

    def test_takes_the_cpu_from_the_guard_and_ships_the_runtimes(self):
        self.variables = {"tc": toolchain("--cpu=haswell", "--cxx-runtime=shared")}
        self.write(
            "main.cc",
            '#include <omp.h>\n#include <print>\nint main() { std::print("{}!", omp_get_thread_num()); }',
        )
        self.sh("mkdir -p tree/bin; $tc/bin/c++ -std=c++23 -fopenmp main.cc -o tree/bin/app")
        self.says("marchkit release --trust-dispatch -o out/app.tar.gz tree", "is for haswell")
        self.assertEqual(self.unpack()["missing_licenses"], [])
        self.says("marchkit run --cpu=haswell -- far*/app/bin/app", "0!")

    def test_leaves_nothing_of_what_fails(self):
        self.says("marchkit release -o out/app.tar.gz wide", "FAIL --cpu=x86-64", status=1)
        self.says(
            "marchkit release -o out/app.tar.gz neoverse-n1=plain", "is a CPU of Arm", status=1
        )
        self.says("marchkit release -o plain/app.tar.gz plain", "inside the tree", status=2)
        self.says("marchkit release -o app.zip plain", "app-1.0.tar.gz", status=2)
        self.says("marchkit release -o out/app.tar.gz plain wide", "needs a CPU", status=2)
        self.says(
            "marchkit release -o out/app.tar.gz bdver1=plain haswell=wide", "cannot run", status=2
        )
        self.says(
            "rm wide/bin/app; marchkit release -o out/app.tar.gz k8=plain haswell=wide",
            "lacks the program",
            status=1,
        )
        self.says("rm -r outer; marchkit release -o out/app.tar.gz plain", "libouter.so", status=1)
        self.says(
            "ln -s ../../x plain/lib/out; marchkit release -o out/app.tar.gz plain",
            "outside the tree",
            status=1,
        )
        self.says("marchkit release -o out/app.tar.gz plain/share", "has no program", status=1)
        self.assertEqual(self.sh("ls -A out"), "")
        self.sh("rm plain/lib/out; marchkit release --provided='libouter*' -o out/app.tar.gz plain")


unittest.main()
