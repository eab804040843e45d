#include <cstdlib>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

using ::testing::HasSubstr;

std::string Built(const std::string& name) { return "tests/toolchain/multi_cpu/" + name; }

std::string Expected(const std::string& level) {
  const std::string selected = level == "avx2" ? "wide wide" : "narrow narrow";
  return "first\nconstructed " + level + "\nsum 395.5\nvariant: initialised " + level + " " +
         level + " " + level + " " + selected +
         "\noutside: baseline baseline baseline\nthrough data: baseline baseline\nsingle: 1 1 "
         "1\ncaught: from " +
         level + "\n";
}

Result RunOn(const std::string& cpu, const std::string& variable, const std::string& program) {
  return Execute({"env", variable, Path("emulate"), cpu, Built(program)});
}

class Program : public testing::TestWithParam<std::string> {};

TEST_P(Program, RunsOnlyTheChosenVariant) {
  for (const auto& [cpu, level] :
       {std::pair("x86-64", "baseline"), {"sandybridge", "avx"}, {"broadwell", "avx2"}}) {
    const Result result = RunOn(std::string("--cpu=") + cpu, "A=1", GetParam());
    EXPECT_EQ(result.out, Expected(level) + "destroyed " + level + "\nlast " + level + "\n")
        << result;
  }
}

INSTANTIATE_TEST_SUITE_P(, Program,
                         testing::Values("optimised_variants_first", "optimised_caller_first",
                                         "unoptimised_variants_first", "unoptimised_caller_first",
                                         "lto_variants_first", "lto_caller_first"));

constexpr char kProgram[] = "optimised_variants_first";

TEST(Dispatch, WorksInALibraryThatIsLoaded) {
  for (const auto& [cpu, level] :
       {std::pair("--cpu=core2", "baseline"), {"--cpu=znver1", "avx2"}}) {
    EXPECT_THAT(Output({Path("emulate"), cpu, Built("host"), Built("libplugin.so")}),
                testing::StartsWith(Expected(level)));
  }
}

TEST(Dispatch, MakesOtherThreadsWaitForTheInitialisers) {
  EXPECT_THAT(RunOn("--cpu=broadwell", "RACE=1", kProgram), Exits(0, Expected("avx2")));
}

TEST(Dispatch, KeepsWideVectorArguments) {
  EXPECT_EQ(RunOn("--cpu=haswell", "A=1", "vectors_32").status, 8);
}

TEST(Gate, ComesFromTheFlags) {
  EXPECT_THAT(RunOn("--cpu=haswell", "A=1", kProgram), Exits(0, Expected("avx")));
  EXPECT_THAT(RunOn("--qemu-cpu=Broadwell,-xsave", "A=1", kProgram),
              Exits(0, Expected("baseline")));
}

TEST(Cap, LowersTheChoiceButNeverRaisesIt) {
  EXPECT_THAT(RunOn("--cpu=broadwell", "MARCHKIT_CPU= Ivy_Bridge\r", kProgram),
              Exits(0, Expected("avx")));
  EXPECT_THAT(RunOn("--cpu=broadwell", "MARCHKIT_CPU=x86-64", kProgram),
              Exits(0, Expected("baseline")));
  EXPECT_THAT(RunOn("--cpu=broadwell", "MARCHKIT_CPU=x86-64-v3", kProgram),
              Exits(0, Expected("avx2")));
  EXPECT_THAT(RunOn("--cpu=nehalem", "MARCHKIT_CPU=haswell", kProgram),
              Exits(0, Expected("baseline")));
}

TEST(Cap, WithAnUnknownNameWarnsOnce) {
  const Result result = RunOn("--cpu=broadwell", "MARCHKIT_CPU=pentium\033\n", kProgram);
  EXPECT_THAT(result, Exits(0, Expected("avx2")));
  EXPECT_THAT(Split(result.err, "\n"),
              testing::ElementsAre(HasSubstr(
                  "MARCHKIT_CPU names no CPU of this architecture, so \"pentium??\" is")));
  EXPECT_THAT(RunOn("--cpu=broadwell", "MARCHKIT_CPU=" + std::string(99, '-'), kProgram).err,
              HasSubstr('"' + std::string(37, '-') + "...\" is ignored"));
  EXPECT_EQ(RunOn("--cpu=broadwell", "MARCHKIT_CPU= \r", kProgram).err, "");
}

TEST(Symbols, NameTheirVariant) {
  const std::string symbols = Output({Path("nm"), "--demangle", Built("unoptimised_caller_first")});
  EXPECT_THAT(symbols, HasSubstr(" t Describe.haswell\n"));
  EXPECT_THAT(symbols, HasSubstr(" t InlineFunction[abi:cxx11]() (.sandybridge)\n"));
}

class Gdb : public testing::Test {
 protected:
  void SetUp() override {
    if (Execute({"gdb", "--batch", "-ex", "python pass"}).status != 0) GTEST_SKIP() << "no gdb";
  }

  static std::string Backtrace(const std::string& cpu, const std::string& stop,
                               const std::string& program) {
    return Output({"env", "MARCHKIT_CPU=" + cpu, "gdb", "-nx", "--batch", "-x", Path("gdb_script"),
                   "-ex", stop, "-ex", "run", "-ex", "marchkit-backtrace", Built(program)});
  }
};

TEST_F(Gdb, NamesTheVariantOfEachFrame) {
  const std::string frames = Backtrace("x86-64", "catch throw", "unoptimised_caller_first");
  EXPECT_THAT(frames, testing::ContainsRegex("#1  .x86-64. 0x[0-9a-f]+ in Throw .. at "));
  EXPECT_THAT(Split(frames, "\n"), testing::Contains(HasSubstr("[x86-64]")).Times(1));
}

TEST_F(Gdb, NamesTheVariantOfAStaticCFunction) {
  if (!__builtin_cpu_supports("x86-64-v3")) GTEST_SKIP() << "this machine is older than haswell";
  EXPECT_THAT(Backtrace("haswell", "break wipe", "vectors_32"), HasSubstr("#0  [haswell] wipe ()"));
}

TEST(Auditor, HoldsEachVariantToItsOwnGate) {
  EXPECT_THAT(Execute({Path("marchkit"), "audit", "--cpu=x86-64", Built(kProgram)}),
              Exits(0, "Variants, each checked against its own gate: sandybridge, haswell"));
  // The floor's code has no gate, and this one uses AVX.
  EXPECT_THAT(Execute({Path("marchkit"), "audit", "--cpu=x86-64", Built("vectors_32")}),
              Exits(1, "last_lane.x86_64"));
}

}  // namespace
}  // namespace marchkit::test
