// `emulate` on a CPU that QEMU lacks and this machine has.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

TEST(HostCpu, RunsInitialisersOnceAndKeepsTheEnvironment) {
  // Every AMD CPU has the first one's features.
  for (const std::string cpu : {"barcelona", "skylake-avx512"}) {
    const std::string command = "$PATH_OF_emulate --cpu=" + cpu + " $PATH_OF_program";
    const Result result = Shell(".", command);
    if (testing::Value(result, Exits(125, "this machine lacks"))) continue;
    EXPECT_THAT(result, Exits(0, "using this machine's CPU"));
    EXPECT_EQ(result.out, "initialised\nno preload\n");
    EXPECT_EQ(Shell(".", "LD_PRELOAD=libm.so.6 " + command).out, "initialised\nlibm.so.6\n");
    return;
  }
  GTEST_SKIP() << "This machine has neither SSE4a nor AVX-512.";
}

}  // namespace
}  // namespace marchkit::test
