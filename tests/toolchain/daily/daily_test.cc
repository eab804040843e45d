// Sanitizers, libFuzzer, ThinLTO, fission and OpenMP, with a CPU and a multi-CPU library.

#include <filesystem>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

// With no PATH, so no symbolizer of the host's can help.
Result Commit(const std::string& program, const std::string& argument) {
  return Shell(ScratchFolder(), "env -i PATH=/none " + Path(program) + " " + argument);
}

TEST(AddressSanitizer, GivesFileAndLine) {
  for (const std::string program : {"asan_fastbuild", "asan_opt"}) {
    const Result result = Commit(program, "overflow");
    EXPECT_THAT(result, Exits(1, "heap-buffer-overflow"));
    EXPECT_THAT(result.err, ContainsRegex("#0 [^\n]* tests/toolchain/daily/faults.cc:16"));
  }
}

TEST(UndefinedBehaviourSanitizer, StopsTheProgram) {
  EXPECT_THAT(Commit("ubsan", "undefined"), Exits(1, "faults.cc:18:47: runtime error: signed"));
}

TEST(ThreadSanitizer, GivesFileAndLine) {
  const Result result = Commit("tsan", "race");
  EXPECT_THAT(result, Exits(66, "data race"));
  EXPECT_THAT(result.err, HasSubstr("faults.cc:21"));
}

TEST(Sanitizers, LetCorrectCodeThrow) {
  for (const std::string program : {"asan_fastbuild", "asan_opt", "tsan", "ubsan"}) {
    EXPECT_THAT(Commit(program, "exception"), Exits(0, "thrown")) << program;
  }
}

TEST(Fuzzer, FindsAWord) {
  EXPECT_THAT(Commit("fuzzer", "-seed=1 -runs=3000000"), Exits(1, "faults.cc:16"));
}

TEST(ThinLto, InlinesAcrossFiles) {
  EXPECT_THAT(Output({Path("nm"), Path("plain")}), HasSubstr("triple_elsewhere"));
  EXPECT_THAT(Output({Path("nm"), Path("lto")}), Not(HasSubstr("triple_elsewhere")));
  EXPECT_EQ(Execute({Path("lto")}).status, 3);
}

// Only the split debug information knows of inlined functions.
TEST(ThinLto, LeavesAUsableDwp) {
  const std::string folder = ScratchFolder();
  std::filesystem::copy_file(Path("lto"), folder + "/lto");
  const std::string look = "a=$(" + Path("nm") +
                           " lto | sed -n 's/ T main$//p'); for i in $(seq 0 40); do " +
                           "echo $((0x$a + i)); done | " + Path("symbolizer") + " --obj=lto";
  EXPECT_THAT(Shell(folder, look).out, Not(HasSubstr("triple_elsewhere")));
  std::filesystem::copy_file(Path("dwp"), folder + "/lto.dwp");
  EXPECT_THAT(Shell(folder, look).out, ContainsRegex("triple_elsewhere\n[^\n]*callee.c:1"));
}

TEST(OpenMp, RunsThreadsOnTheOldSystem) {
  EXPECT_THAT(Execute({Path("emulate"), "--cpu=nocona", Path("parallel")}), Exits(0, "threads 7"));
}

}  // namespace
}  // namespace marchkit::test
