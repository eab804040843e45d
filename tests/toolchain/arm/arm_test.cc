// Runs builds for Arm on emulated CPUs, with glibc 2.17.

#include <csignal>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

using ::testing::HasSubstr;

// The program is in the runfiles of a script that runs it on the CPU that it was built for.
Result Emulate(const std::string& name, const std::string& argument = "") {
  return Execute({Path(name), argument});
}

TEST(Arm, RunsCxx23OnEachCpu) {
  for (const std::string cpu : {"armv8_a", "neoverse_n1", "neoverse_v1"}) {
    const Result result = Emulate("cxx23_" + cpu, ScratchFolder());
    EXPECT_THAT(result, Exits(0, "glibc 2.17\n"));
    EXPECT_THAT(result.out, HasSubstr("caught from a thread"));
  }
}

TEST(Arm, KernelsGiveTheBitsOfX86) {
  const Result result = Emulate("digest_armv8_a");
  EXPECT_EQ(result.err, "armv8-a");
  EXPECT_EQ(result.out, Output({Path("digest")}));
  EXPECT_THAT(result.out, HasSubstr("flush 1 1 0x0p+0 0x0p+0\nflush 1 0 0x1p-40 0x1p-127\n"));
}

TEST(Arm, UsesTheInstructionsOfItsCpu) {
  // Atomics are single instructions from Armv8.1 on.
  EXPECT_THAT(
      Execute({"env", "EMULATE=--qemu-cpu=cortex-a53", Path("cxx23_neoverse_n1"), ScratchFolder()}),
      Exits(128 + SIGILL, ""));
}

TEST(Glibc, NewerOnesAreEmulatedToo) {
  EXPECT_THAT(Emulate("glibc_2_28"), Exits(0, "built for 2.28, running on 2.28"));
  EXPECT_THAT(Emulate("glibc_2_34"), Exits(0, "built for 2.34, running on 2.34"));
}

}  // namespace
}  // namespace marchkit::test
