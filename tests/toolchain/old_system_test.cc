// Runs the toolchain's outputs on glibc 2.17 and an emulated CPU.

#include <csignal>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

std::string Program(const std::string& name) { return "tests/toolchain/programs/" + name; }

class Cxx23 : public testing::TestWithParam<std::string> {};

TEST_P(Cxx23, RunsOnItsCpu) {
  EXPECT_EQ(Output({Path("emulate"), "--cpu=" + GetParam(), Program("cxx23_" + GetParam()),
                    ScratchFolder()}),
            "glibc 2.17\n"
            "expected 21 odd\n"
            "worker thread_local destroyed\n"
            "caught from a thread\n"
            "wrote 5 bytes\n"
            "main thread_local destroyed\n");
}

INSTANTIATE_TEST_SUITE_P(, Cxx23, testing::Values("sandybridge", "ivybridge", "haswell"));

TEST(OldSystem, RunsCodeWrittenForANewGlibcInEveryMode) {
  for (const std::string suffix : {"_dbg", "_fastbuild", "_opt", ".stripped"}) {
    EXPECT_EQ(Output({Path("emulate"), Program("new_glibc" + suffix)}), "3 4 5\n") << suffix;
  }
}

TEST(OldSystem, HasCallOnceWithoutThreads) {
  EXPECT_THAT(Execute({Path("emulate"), Program("call_once")}), Exits(0, ""));
  EXPECT_THAT(Execute({Path("emulate"), Program("fully_static")}), Exits(0, ""));
}

TEST(OldSystem, RecoversFromACallOnceThatDoesNotReturn) {
  const std::string all = "exception\nshared in a child\nshared\nfork\ncancellation\n";
  EXPECT_EQ(Output({Path("emulate"), Program("once_flag")}), all);
  EXPECT_EQ(Output({Program("once_flag")}), all);
}

TEST(OldSystem, StartsAThreadInAProgramThatTakesNoLock) {
  EXPECT_THAT(Execute({Path("emulate"), Program("glibc_2.17")}), Exits(0, "running on 2.17"));
}

TEST(OldSystem, UnwindsBetweenPrivateRuntimes) {
  EXPECT_EQ(Output({Path("emulate"), Program("catcher")}),
            "library cleaned up\ncaught from the library\n");
  EXPECT_EQ(Output({Path("emulate"), Program("catcher"), "cancel"}), "thread cleaned up\n");
}

TEST(OldSystem, StopsAStackOverrun) {
  EXPECT_THAT(Execute({Path("emulate"), Program("smash"), "short"}), Exits(0, "short"));
  EXPECT_EQ(Execute({Path("emulate"), Program("smash"), std::string(12, 'x')}).status,
            128 + SIGABRT);
}

}  // namespace
}  // namespace marchkit::test
