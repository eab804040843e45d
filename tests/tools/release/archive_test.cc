#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/support/process.h"
#include "tests/tools/release/unpack.h"

namespace marchkit::test {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

class Archive : public testing::Test {
 protected:
  const std::string release_ = Unpack(Path("bundle"));
};

TEST_F(Archive, PutsEachFileInItsPlace) {
  EXPECT_EQ(Shell(release_,
                  "find * -type f ! -path 'licenses/*' ! -name 'alone*' ! -name '*.pic.a' "
                  "-printf '%m %p\\n' | LC_ALL=C sort -k 2")
                .out,
            "644 SHA256SUMS\n"
            "755 bin/probe\n"
            "755 bin/probe.haswell\n"
            "755 bin/probe.nehalem\n"
            "755 bin/probe.sandybridge\n"
            "755 bin/probe.skylake-avx512\n"
            "644 include/greeting/greeting.h\n"
            "755 lib/libgreeting.so\n"
            "644 lib/libstatic.a\n"
            "644 manifest.json\n"
            "644 share/the docs/read me #1=é.txt\n");
}

TEST_F(Archive, SumsEveryFile) {
  EXPECT_THAT(Shell(release_,
                    "sha256sum --check --strict SHA256SUMS; "
                    "test $(find . -type f | wc -l) = $(($(wc -l < SHA256SUMS) + 1))"),
              Exits(0, "bin/probe: OK"));
  EXPECT_THAT(Shell(release_, "echo >> bin/probe; sha256sum --check SHA256SUMS"),
              Exits(1, "bin/probe: FAILED"));
}

TEST_F(Archive, HasSumsOfBothArchives) {
  EXPECT_EQ(Shell(".", "cd $(dirname $PATH_OF_checksums); sha256sum --check bundle.sha256").out,
            "bundle.debug.tar.gz: OK\nbundle.tar.gz: OK\n");
}

TEST_F(Archive, KeepsDebugInformationApart) {
  const std::string debug = Unpack(Path("debug"));
  for (const auto& [folder, name] :
       {std::pair{"/bin/", "probe.haswell"}, {"/lib/", "libgreeting.so"}}) {
    const std::string stripped = ReadFile(release_ + folder + name);
    const std::string link = std::string(name) + ".debug";
    for (const char* section : {".symtab", ".debug_line"}) {
      EXPECT_THAT(stripped, Not(HasSubstr(section))) << name;
      EXPECT_THAT(ReadFile(debug + folder + ".debug/" + link), HasSubstr(section)) << name;
    }
    EXPECT_THAT(stripped, HasSubstr(link));
  }
}

TEST_F(Archive, LetsGdbFindTheDebugInformation) {
  if (Execute({"gdb", "--version"}).status != 0) GTEST_SKIP() << "no gdb";
  Output({"tar", "-C", release_, "--strip-components=1", "-xzf", Path("debug")});
  EXPECT_THAT(Shell(release_, "gdb -nx -batch -ex 'info line main' bin/probe.haswell"),
              Exits(0, "release/probe.c\" starts at"));
}

TEST_F(Archive, HasTheLicencesOfTheRuntimes) {
  EXPECT_THAT(Shell(release_, "cat licenses/gcc/*"), Exits(0, "GCC RUNTIME LIBRARY EXCEPTION"));
  EXPECT_THAT(Shell(release_, "cat licenses/glibc/*"), Exits(0, "GNU LESSER GENERAL PUBLIC"));
  EXPECT_THAT(Shell(release_, "cat licenses/marchkit/*"), Exits(0, "Apache License"));
}

TEST_F(Archive, SaysHowItWasBuilt) {
  const auto manifest = nlohmann::json::parse(ReadFile(release_ + "/manifest.json"));
  EXPECT_EQ(manifest.at("version"), 1);
  EXPECT_EQ(manifest.at("toolchain").at("llvm"), Split(__clang_version__)[0]);
  EXPECT_EQ(manifest.at("toolchain").at("glibc"), "2." + std::to_string(__GLIBC_MINOR__));

  Words cpus;
  for (const auto& build : manifest.at("builds")) {
    cpus.push_back(build.at("cpu"));
    EXPECT_THAT(build.at("compile_flags").get<Words>(), Contains("-march=" + cpus.back()));
    EXPECT_THAT(build.at("link_flags").get<Words>(), Each(Not(HasSubstr("bazel-out"))));
    EXPECT_EQ(build.at("audit").at("ok"), true);
    EXPECT_EQ(build.at("audit").at("cpu"), cpus.back());
  }
  ASSERT_THAT(cpus, ElementsAre("x86-64", "nehalem", "sandybridge", "haswell", "skylake-avx512"));
  EXPECT_THAT(manifest["builds"][0]["audit"]["features"].get<Words>(), ElementsAre());
  EXPECT_THAT(manifest["builds"][3]["audit"]["features"].get<Words>(), Contains("avx2"));
  EXPECT_THAT(manifest["builds"][3]["files"].get<Words>(),
              ElementsAre("bin/alone.haswell", "bin/probe.haswell"));
}

}  // namespace
}  // namespace marchkit::test
