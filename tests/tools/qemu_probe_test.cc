#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"
#include "tools/emulate/qemu_cpu.h"

namespace marchkit::test {
namespace {

Result Probe(const std::string& qemu) {
  return Shell(".", Path("probe") + " " + qemu + " Haswell Has +avx2 +avx512f");
}

TEST(QemuProbe, NamesWhatQemuWouldDrop) {
  EXPECT_EQ(Probe("$(echo $QEMU_FILES | tr ' ' '\\n' | grep 'qemu-x86_64$')").out,
            "Has\n+avx512f\n");
}

TEST(QemuProbe, FindsNothingInAQemuThatDoesNotRun) {
  EXPECT_EQ(Probe("false").out, "Haswell\nHas\n+avx2\n+avx512f\n");
}

TEST(QemuProbe, WorksWhereBashIsOfAnotherArchitecture) {
  const std::string other = ScratchFolder() + "/bash";
  Shell(".", "cp /bin/bash " + other + "; printf '\\363' | dd of=" + other +
                 " bs=1 seek=18 conv=notrunc");
  EXPECT_EQ(
      Output({"bash", "-c",
              "BASH=" + other + "; . " + Path("probe") +
                  " $(echo $QEMU_FILES | tr ' ' '\\n' | grep 'qemu-x86_64$') +avx2 +avx512f"}),
      "+avx512f\n");
}

TEST(QemuCpu, TakesTheOldestModelThatHasWhatNoSwitchAdds) {
  EXPECT_EQ(QemuCpu({"aarch64", "custom", "", "crc32"}, ""), "cortex-a72");
  EXPECT_EQ(QemuCpu({"aarch64", "custom", "", "lse dotprod"}, ""), "neoverse-n1");
  EXPECT_EQ(QemuCpu({"aarch64", "custom", "", "sha3 sve2"}, ""), "max");
}

TEST(FirstLacked, IsAModelOrAFeatureThatIsSwitchedOn) {
  constexpr char kLacks[] = "+sha-ni\nneoverse-v1\n";
  EXPECT_EQ(FirstLacked("EPYC,check=off,+avx,+sha-ni", kLacks), "sha-ni");
  EXPECT_EQ(FirstLacked("neoverse-v1", kLacks), "neoverse-v1");
  EXPECT_EQ(FirstLacked("Haswell,check=off,+avx,-sha-ni", kLacks), "");
}

}  // namespace
}  // namespace marchkit::test
