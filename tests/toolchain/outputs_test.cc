// Inspects the toolchain's outputs with readelf.

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

using ::testing::AnyOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::MatchesRegex;
using ::testing::Not;

std::string Program(const std::string& name) { return "tests/toolchain/programs/" + name; }

std::string Readelf(const std::string& option, const std::string& name) {
  return Output({Path("readelf"), "--wide", "--demangle", option, Program(name)});
}

std::vector<std::string> NeededLibraries(const std::string& name) {
  std::vector<std::string> words = Split(Readelf("--needed-libs", name));
  std::erase_if(words, [](const std::string& word) { return !word.starts_with("lib"); });
  return words;
}

class Each : public testing::TestWithParam<std::string> {};

TEST_P(Each, NeedsOnlyTheBaseline) {
  const std::vector<std::string> words = Split(Readelf("--version-info", GetParam()));
  int versions = 0;
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] != "Name:") continue;
    EXPECT_THAT(words[i], MatchesRegex(R"(GLIBC_2\.([0-9]|1[0-7])(\.[0-9])?)"));
    ++versions;
  }
  EXPECT_GT(versions, 0);
  EXPECT_THAT(NeededLibraries(GetParam()),
              testing::Each(MatchesRegex(R"(lib(c|m|dl|rt|pthread|thrower_shared)\.so.*)")));
}

TEST_P(Each, IsHardened) {
  const std::string segments = Readelf("--program-headers", GetParam());
  EXPECT_THAT(segments, HasSubstr("Elf file type is DYN"));
  EXPECT_THAT(segments, HasSubstr("GNU_RELRO"));
  EXPECT_THAT(segments, ContainsRegex("GNU_STACK[ 0x]* RW  "));
  EXPECT_THAT(Readelf("--dynamic", GetParam()), HasSubstr("BIND_NOW"));
}

INSTANTIATE_TEST_SUITE_P(, Each,
                         testing::Values("cxx23", "cxx23_haswell", "catcher", "new_glibc_dbg",
                                         "new_glibc_fastbuild", "new_glibc_opt",
                                         "new_glibc.stripped", "libthrower_shared.so"));

TEST(Outputs, NeedOnlyTheLibrariesThatTheyUse) {
  EXPECT_THAT(NeededLibraries("smash"), testing::ElementsAre("libc.so.6"));
  EXPECT_THAT(Readelf("--dynamic", "cxx23"), Not(AnyOf(HasSubstr("RPATH"), HasSubstr("RUNPATH"))));
}

TEST(Outputs, KeepTheirRuntimePrivate) {
  const std::string symbols = Readelf("--dyn-syms", "libthrower_shared.so");
  EXPECT_THAT(symbols, HasSubstr("Throw()"));
  EXPECT_THAT(symbols, Not(ContainsRegex("__cxa_throw|_Unwind_|runtime_error|operator new")));
}

TEST(Outputs, HaveTheSymbolsOfTheirMode) {
  EXPECT_THAT(Readelf("--sections", "new_glibc_dbg"), HasSubstr(".debug_info"));
  EXPECT_THAT(Readelf("--sections", "new_glibc_fastbuild"), Not(HasSubstr(".debug_info")));
  EXPECT_THAT(Readelf("--sections", "new_glibc_opt"), HasSubstr(".symtab"));
  EXPECT_THAT(Readelf("--sections", "new_glibc.stripped"), Not(HasSubstr(".symtab")));
}

TEST(Outputs, UnwindOnThisSystemToo) {
  EXPECT_THAT(Execute({Program("catcher")}), Exits(0, "caught from the library"));
  EXPECT_THAT(Execute({Program("catcher"), "cancel"}), Exits(0, "thread cleaned up"));
}

TEST(Glibc, SetsTheHeadersAndTheCeiling) {
  for (const auto& [glibc, newest] :
       {std::pair("2.17", "GLIBC_2.17"), {"2.28", "GLIBC_2.28"}, {"2.34", "GLIBC_2.34"}}) {
    const std::string name = std::string("glibc_") + glibc;
    std::vector<std::string> versions = Split(Readelf("--version-info", name));
    std::erase_if(versions, [](const std::string& word) { return !word.starts_with("GLIBC_"); });
    EXPECT_EQ(std::ranges::max(versions,
                               [](const std::string& a, const std::string& b) {
                                 return strverscmp(a.c_str(), b.c_str()) < 0;
                               }),
              newest);
  }
}

TEST(Link, TakesMoreArgumentsThanACommandCan) {
  EXPECT_TRUE(testing::Value(Readelf("--syms", "long_link"), HasSubstr("symbol_2999_x")));
}

TEST(CodeGenerator, IsBaselineCodeInAnAvx512Build) {
  EXPECT_EQ(ReadFile(Program("generated_for_avx512")), "baseline\n");
}

TEST(Compiler, LoadsOnlyGlibcFromTheHost) {
  const std::filesystem::path bin = std::filesystem::canonical(Path("clang")).parent_path();
  for (const auto& tool : std::filesystem::directory_iterator(bin)) {
    const std::string list = Output({"/lib64/ld-linux-x86-64.so.2", "--list", tool.path()});
    EXPECT_THAT(list, HasSubstr("libxml2"));
    for (const std::string& line : Split(list, "\n")) {
      EXPECT_THAT(line, AnyOf(HasSubstr("=> " + bin.string()),
                              ContainsRegex(R"(linux-|lib(c|m|dl|rt|pthread)\.so)")));
    }
  }
}

}  // namespace
}  // namespace marchkit::test
