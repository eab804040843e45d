// test-vm, which WORKSPACE defines, is x86-64-v3 with AES. test-arm is a Cortex-A76.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

constexpr char kOwn[] = "--qemu-cpu=Haswell,-pclmulqdq";
constexpr char kWithoutAes[] = "--qemu-cpu=Haswell,-aes";

Result RunOn(const std::string& cpu, const std::string& program) {
  return Execute({Path("emulate"), cpu, program});
}

TEST(OwnCpu, HasAVariant) {
  EXPECT_THAT(RunOn(kOwn, Path("dispatching")), Exits(0, "own"));
  EXPECT_THAT(RunOn(kWithoutAes, Path("dispatching")), Exits(0, "avx"));
}

TEST(OwnCpu, IsOfTheArchitectureThatItsFlagsAreFor) {
  EXPECT_THAT(Shell(".", "EMULATE=--cpu=neoverse-n1 " + Path("arm")), Exits(0, "own"));
  EXPECT_THAT(Shell(".", "EMULATE=--cpu=cortex-a72 " + Path("arm")), Exits(0, "baseline"));
}

TEST(OwnCpu, HasABuildInAReleaseAndAGuard) {
  const std::string folder = ScratchFolder();
  Output({"tar", "-xf", Path("release"), "-C", folder});
  const std::string program = folder + "/release/bin/plain";
  EXPECT_THAT(RunOn(kOwn, program), Exits(0, "own"));
  EXPECT_THAT(RunOn(kWithoutAes, program), Exits(0, "baseline"));

  const Result refusal = RunOn(kWithoutAes, program + ".test-vm");
  EXPECT_THAT(refusal, Exits(126, "Built for: test-vm"));
  EXPECT_THAT(refusal, Exits(126, "AES"));
}

}  // namespace
}  // namespace marchkit::test
