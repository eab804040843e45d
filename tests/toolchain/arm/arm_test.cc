// Runs builds for Arm on emulated CPUs, with glibc 2.17.

#include <string>
#include <utility>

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
  for (const std::string cpu :
       {"armv8_a", "cortex_a72", "neoverse_n1", "neoverse_v1", "neoverse_n2", "neoverse_v2"}) {
    const Result result = Emulate("cxx23_" + cpu, ScratchFolder());
    EXPECT_THAT(result, Exits(0, "glibc 2.17\n"));
    EXPECT_THAT(result.out, HasSubstr("caught from a thread"));
  }
}

Result EmulateOn(const std::string& option, const std::string& name, const std::string& cap = "") {
  return Execute({"env", "EMULATE=" + option, "MARCHKIT_CPU=" + cap, Path(name), ScratchFolder()});
}

TEST(Arm, KernelsGiveTheBitsOfX86) {
  const std::string expected = Output({Path("digest")});
  EXPECT_THAT(expected, HasSubstr("flush 1 1 0x0p+0 0x0p+0\nflush 1 0 0x1p-40 0x1p-127\n"));
  for (const auto& [option, variant] :
       {std::pair("--cpu=cortex-a72", "armv8-a"),
        {"--cpu=neoverse-n1", "neoverse-n1"},
        {"--cpu=neoverse-n2", "neoverse-v1"},  // 128 bits
        {"--cpu=neoverse-v1", "neoverse-v1"},  // 256
        {"--qemu-cpu=max,sve-default-vector-length=48", "neoverse-v1"},
        {"--qemu-cpu=max,sve-default-vector-length=64", "neoverse-v1"}}) {
    const Result result = EmulateOn(option, "digest_armv8_a");
    EXPECT_EQ(result.err, variant);
    EXPECT_EQ(result.out, expected) << option;
  }
}

TEST(Arm, TheGuardNamesWhatIsMissing) {
  const Result result = EmulateOn("--cpu=Cortex_A72", "cxx23_neoverse_n1");
  EXPECT_THAT(result, Exits(126, "Built for: neoverse-n1\n"));
  EXPECT_THAT(result, Exits(126, "implementer 0x41, part 0xd08\n"));
  EXPECT_THAT(result, Exits(126, "Missing:   LSE RDM RCPC FP16 DOTPROD\n"));
  EXPECT_THAT(result, Exits(126, "Use a build for cortex-a72"));
  EXPECT_THAT(EmulateOn("--cpu=haswell", "cxx23_armv8_a"), Exits(125, "armv8-a cortex-a72"));
}

TEST(Arm, DispatchKeepsArgumentsAndChoosesTheBest) {
  for (const auto& [cpu, variant] : {std::pair("armv8-a", "floor"),
                                     {"cortex-a72", "floor"},
                                     {"neoverse-n1", "lse"},
                                     {"neoverse-v1", "sve"},
                                     {"neoverse-v2", "sve2"}}) {
    EXPECT_EQ(EmulateOn(std::string("--cpu=") + cpu, "caller_armv8_a").out,
              std::string("511 255 ") + variant + " 1 thrown\n");
  }
  EXPECT_THAT(EmulateOn("--cpu=neoverse-n2", "caller_armv8_a", "neoverse_n1"), Exits(0, " lse "));
  EXPECT_THAT(EmulateOn("--cpu=haswell", "caller_x86_64"), Exits(0, "511 255 avx2 1 thrown"));
}

TEST(Arm, DispatchKeepsScalableVectorsOfAnyLength) {
  for (const int lanes : {2, 4, 8, 32}) {
    const std::string cpu = "max,sve-default-vector-length=" + std::to_string(8 * lanes);
    EXPECT_EQ(EmulateOn("--qemu-cpu=" + cpu, "caller_neoverse_v1").out,
              std::to_string(lanes) + " lanes 511 255 sve2 1 thrown\n");
  }
}

// QEMU does not follow an exec, so the launcher's choice shows in the file that it misses.
TEST(Arm, TheLauncherChoosesAmongTheBuildsForArm) {
  const std::string folder = ScratchFolder();
  EXPECT_EQ(Shell(folder, "tar xf " + Path("release_for_arm") + "; cd release/bin; ls; rm *.*").out,
            "caller\ncaller.armv8-a\ncaller.neoverse-n1\n");
  for (const auto& [cpu, build] :
       {std::pair("cortex-a72", "armv8-a"), {"neoverse-v1", "neoverse-n1"}}) {
    EXPECT_THAT(EmulateOn(std::string("--cpu=") + cpu + " " + folder + "/release/bin/caller",
                          "caller_armv8_a"),
                Exits(126, std::string("bin/caller.") + build + ": No such file"));
  }
}

TEST(Arm, SanitizersStopAFaultAndLetCorrectCodeThrow) {
  EXPECT_THAT(Emulate("sanitized", "overflow"), Exits(1, "tests/toolchain/daily/faults.cc:16"));
  EXPECT_THAT(Emulate("sanitized", "undefined"), Exits(1, "runtime error: signed"));
  EXPECT_THAT(Emulate("sanitized", "exception"), Exits(0, "thrown"));
}

TEST(Arm, WritesAProfile) {
  EXPECT_THAT(Shell(ScratchFolder(), Path("profiled") + " exception; " + Path("profdata") +
                                         " show --function=main default.profraw"),
              Exits(0, "Function count: 1\n"));
}

TEST(Glibc, NewerOnesAreEmulatedToo) {
  EXPECT_THAT(Emulate("glibc_2_28"), Exits(0, "built for 2.28, running on 2.28"));
  EXPECT_THAT(Emulate("glibc_2_34"), Exits(0, "built for 2.34, running on 2.34"));
}

}  // namespace
}  // namespace marchkit::test
