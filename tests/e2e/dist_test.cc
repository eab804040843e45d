// Unpacks //:dist, and uses it on the configuration's CPU with glibc 2.17.

#include <filesystem>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"
#include "tests/tools/release/unpack.h"

namespace marchkit::test {
namespace {

using ::testing::HasSubstr;

TEST(Dist, HoldsTheReleaseAndNothingOfThisMachine) {
  EXPECT_EQ(Shell(".",
                  "TZ=UTC tar --numeric-owner -tvzf $PATH_OF_dist | grep -v ^d | tr -s ' ' | "
                  "cut -d ' ' -f 1,2,4,6")
                .out,
            "-rw-r--r-- 0/0 2000-01-01 marchkit/SHA256SUMS\n"
            "-rwxr-xr-x 0/0 2000-01-01 marchkit/bin/marchkit\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/include/marchkit.h\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/include/marchkit.hpp\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/lib/cmake/marchkit/marchkitConfig.cmake\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/lib/cmake/marchkit/marchkitConfigVersion.cmake\n"
            "-rwxr-xr-x 0/0 2000-01-01 marchkit/lib/libmarchkit.so\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/lib/pkgconfig/marchkit.pc\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/licenses/glibc/COPYING.LIB\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/licenses/glibc/LICENSES\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/licenses/marchkit/LICENSE\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/licenses/marchkit_libarchive/COPYING\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/licenses/marchkit_libdeflate/COPYING\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/licenses/marchkit_lz4/LICENSE\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/licenses/marchkit_xz/COPYING.0BSD\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/licenses/marchkit_zlib/LICENSE\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/licenses/marchkit_zstd/LICENSE\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/licenses/nlohmann_json/LICENSE.MIT\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/licenses/zycore/LICENSE\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/licenses/zydis/LICENSE\n"
            "-rw-r--r-- 0/0 2000-01-01 marchkit/manifest.json\n");
  EXPECT_EQ(ReadFile(Path("dist")).substr(4, 4), std::string(4, '\0')) << "gzip's time stamp";
}

TEST(Dist, RunsOnTheOldestSystem) {
  const std::string release = Unpack(Path("dist"));
  EXPECT_THAT(Execute({Path("emulate"), release + "/bin/marchkit", "cpu"}),
              Exits(0, "Best config"));
  EXPECT_EQ(Output({Path("emulate"), Path("user"), release + "/lib/libmarchkit.so"}), "3.75\n");
}

TEST(Dist, HasTheLicenceOfEverythingInIt) {
  EXPECT_THAT(ReadFile(Unpack(Path("dist")) + "/manifest.json"),
              HasSubstr("\"missing_licenses\": []"));
}

TEST(Dist, SaysWhatItWasBuiltFor) {
  const std::string release = Unpack(Path("dist"));
  const std::string cpu =
      Split(Shell(release, "grep -m 1 '\"cpu\"' manifest.json").out, " \",\n").back();
  EXPECT_THAT(Execute({Path("emulate"), release + "/bin/marchkit", "--version"}),
              Exits(0, "Built for:  " + cpu + " (-march="));
}

TEST(Dist, RunsInARootWithNothingButGlibc) {
  const BareRoot root(Path("dist"));
  if (!root.available()) GTEST_SKIP() << "this machine allows no user namespace";
  EXPECT_THAT(root.Run({"/marchkit/bin/marchkit", "audit", "--abi=baseline", "/marchkit"}),
              Exits(0, "PASS --abi=baseline"));
}

// A user's project, built with the host's own tools beside an unpacked release.
class HostProject : public testing::Test {
 protected:
  void SetUp() override {
    WriteFile(folder_ + "/sum.c", ReadFile(Path("sum")));
    std::filesystem::rename(Unpack(Path("dist")), folder_ + "/moved here");
  }
  Result Run(const std::string& script) const { return Shell(folder_, script); }

  const std::string folder_ = ScratchFolder();
};

TEST_F(HostProject, FindsItWithPkgConfig) {
  if (Run("command -v gcc && command -v pkg-config").status != 0)
    GTEST_SKIP() << "no gcc or pkg-config";
  EXPECT_THAT(Run(R"sh(
mv 'moved here' moved && export PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig
test "marchkit $(pkg-config --modversion marchkit)" = "$(moved/bin/marchkit --version | sed -n 1p)"
gcc -Wall -Werror sum.c $(pkg-config --cflags --libs marchkit) -o sum
LD_LIBRARY_PATH=$(pkg-config --variable=libdir marchkit) ./sum)sh"),
              Exits(0, "3.75\n"));
}

TEST_F(HostProject, FindsItWithCMake) {
  if (Run("for t in gcc cmake make; do command -v $t; done").status != 0)
    GTEST_SKIP() << "no gcc, cmake or make";
  WriteFile(folder_ + "/CMakeLists.txt", R"(
cmake_minimum_required(VERSION 3.10)
project(sum C)
find_package(marchkit ${WANTED} REQUIRED)
add_executable(sum sum.c)
target_link_libraries(sum marchkit::marchkit)
)");
  const std::string cmake = "CC=gcc cmake -S . -B out -DCMAKE_PREFIX_PATH=\"$PWD/moved here\" ";
  EXPECT_THAT(Run(cmake + "-DWANTED=0.1; cmake --build out; out/sum"), Exits(0, "3.75\n"));
  EXPECT_THAT(Run(cmake + "-DWANTED=99"), Exits(1, "not accepted"));
}

}  // namespace
}  // namespace marchkit::test
