// Builds with an exported toolchain that has been moved, outside Bazel.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/examples/project.h"

namespace marchkit::test {
namespace {

constexpr char kExport[] = "bazel run @marchkit//toolchain:export ";

class Export : public InWorkspaceExample {
 protected:
  static void SetUpTestSuite() {
    InWorkspaceExample::SetUpTestSuite();
    project->Write("src/lib.cc", R"(#include <string>
extern "C" int run() { return std::stoi("0"); })");
    project->Write("src/main.cc", R"(#include <cassert>
#include <iostream>
#include <thread>
extern "C" int run();
int main() {
  std::jthread([] { assert(std::cout << "asserts are on\n"); });
  return run();
})");
    project->Write("src/which.c", R"(#include <stdio.h>
int main(void) {
#ifdef __AVX2__
  puts("with avx2");
#else
  puts("baseline");
#endif
})");
    EXPECT_THAT(project->Run(std::string(kExport) + "--config=haswell -- 'first place/'\n" +
                             "mv 'first place' 'new place'\n" + kExport + "-- plain"),
                Exits(0, ""));
  }

  // $tc is the toolchain for haswell.
  static Result Run(const std::string& script) {
    return project->Run("tc=\"$PWD/new place\"; emulate=" + Path("emulate") + "; audit='" +
                        Path("marchkit") + " audit --abi=baseline --cpu=haswell'\n" +
                        "PATH=$($marchkit/third_party/conda/install.sh "
                        "$marchkit/third_party/conda/build_systems.lock)/bin:$PATH\n" +
                        script);
  }
};

TEST_F(Export, HoldsNothingThatPointsOutside) {
  EXPECT_THAT(Run(R"sh(find "$tc" -lname '/*' -o -lname '*..*' | grep . && exit 1
! grep -rIlF -e "$PWD" -e external/ -e bazel-out "$tc")sh"),
              Exits(0, ""));
}

TEST_F(Export, ServesAConfigureScriptInAnotherFolder) {
  const Result result = Run(R"sh(mkdir conf; cd conf; ln -s "$tc/bin/cc" link
./link -v
./link -Werror -O2 -E ../src/which.c > /dev/null
./link -Werror -O2 -c ../src/which.c
./link -Werror -O2 which.o -lm -o which
"$tc/bin/llvm-readelf" -p .comment which
$audit which
$emulate --cpu=haswell ./which)sh");
  EXPECT_THAT(result, Exits(0, "Linker: LLD"));
  EXPECT_THAT(result, Exits(0, "with avx2"));
}

TEST_F(Export, LinksOneGuardOfTheRightKind) {
  for (const std::string kind : {"", "-no-pie", "-static"}) {
    EXPECT_THAT(Run("\"$tc/bin/cc\" src/which.c -o guarded " + kind + R"sh(
test $("$tc/bin/nm" guarded | grep -c ' marchkit_cpu_guard$') = 1
$emulate --cpu=nehalem ./guarded)sh"),
                Exits(126, "./guarded cannot run on this CPU"));
  }
  EXPECT_THAT(Run(R"sh("$tc/bin/c++" -shared src/lib.cc -o libwide.so
plain/bin/c++ src/main.cc ./libwide.so -o user
$emulate --cpu=nehalem ./user)sh"),
              Exits(126, "libwide.so cannot run on this CPU"));
}

TEST_F(Export, ServesCMake) {
  project->Write("src/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(demo C CXX)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED)
find_library(M m REQUIRED)
message("libm is ${M}")
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_library(lib STATIC lib.cc)
target_precompile_headers(lib PRIVATE <string>)
add_executable(main main.cc)
target_link_libraries(main lib Threads::Threads)
)");
  const Result result = Run(R"sh(ln -s "$tc/toolchain.cmake" linked.cmake
cmake -S src -B cmake -G Ninja --toolchain "$PWD/linked.cmake"
cmake --build cmake && $audit cmake/main && $emulate --cpu=haswell cmake/main)sh");
  EXPECT_THAT(result, Exits(0, "asserts are on"));
  EXPECT_THAT(result.err, testing::ContainsRegex("libm is [^\n]*new place/sysroot"));
}

TEST_F(Export, ServesMeson) {
  project->Write("src/meson.build", R"(project('demo', 'cpp')
executable('main', 'main.cc', link_with: static_library('lib', 'lib.cc'))
)");
  EXPECT_THAT(Run(R"sh(meson=$(command -v meson)
python $meson setup --cross-file "$tc/meson.ini" meson src && ninja -C meson
$audit meson/main && $emulate --cpu=haswell meson/main)sh"),
              Exits(0, "asserts are on"));
}

TEST_F(Export, KeepsCpusApartInCcache) {
  EXPECT_THAT(Run(R"sh(export CCACHE_DIR=$PWD/ccache
touch -r "$tc/bin/cc" plain/bin/cc
for cc in "$tc/bin/cc" "$tc/bin/cc" plain/bin/cc; do ccache "$cc" -c src/which.c -o cached.o; done
ccache --print-stats | awk '/^(direct|preprocessed)_cache_hit/ { n += $2 } END { exit n != 1 }'
plain/bin/cc cached.o -o cached && ./cached)sh"),
              Exits(0, "baseline"));
}

TEST_F(Export, ReplacesOnlyItsOwnFiles) {
  const std::string to = std::string(kExport) + "-- ";
  EXPECT_THAT(Run(to + "src"), Exits(1, "exists and is not an exported toolchain"));
  EXPECT_THAT(Run(to + "hello.c"), Exits(1, "exists and is not an exported toolchain"));
  EXPECT_THAT(Run("touch plain/lib/mine; " + to + "plain"), Exits(1, "plain/lib/mine is not part"));
  EXPECT_THAT(
      Run("rm plain/lib/mine plain/bin/nm; " + to + "plain; ls plain/bin/nm; ! ls *partial*"),
      Exits(0, ""));
  EXPECT_THAT(Run(to), Exits(1, "usage:"));
}

}  // namespace
}  // namespace marchkit::test
