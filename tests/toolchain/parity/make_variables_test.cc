// What a genrule gets of the toolchain.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

Result On(const std::string& cpu, const std::string& command) {
  return Shell(".", Path("emulate") + " --cpu=" + cpu + " " + command);
}

TEST(CcFlags, BuildAProgramAsForACcBinary) {
  EXPECT_THAT(On("haswell", Path("program")), Exits(0, "avx2 on redacted"));
  EXPECT_THAT(On("nehalem", Path("program")), Exits(126, "haswell_report cannot run on this CPU"));
}

// configure and make link a library with a program's flags too.
TEST(CcFlags, GiveALibraryAGuardThatFires) {
  const std::string load = Path("load") + " " + Path("library");
  EXPECT_THAT(On("haswell", load), Exits(0, "42"));
  EXPECT_THAT(On("nehalem", load), Exits(126, "libanswer.so cannot run on this CPU"));
}

TEST(MakeVariables, DescribeTheTarget) {
  EXPECT_EQ(ReadFile(Path("variables")), "clang 2.17 clang 2.17 k8\n");
}

TEST(ToolGlibc, LetsAGeneratorCallALaterFunction) {
  EXPECT_EQ(ReadFile(Path("generated")), "0 with 2.28\n");
}

}  // namespace
}  // namespace marchkit::test
