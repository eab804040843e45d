// Bazel 9 builds a test's --run_under for the execution platform, where emulate knows no target.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

// The runner hands a script to the host, so that only the messages are left to see.
std::string Messages(const std::string& before, const std::string& options) {
  const Result result = Shell(ScratchFolder(), "echo '#!/bin/sh' > a; chmod +x a\n" + before +
                                                   Path("emulate") + options + " ./a");
  EXPECT_EQ(result.status, 0) << result;
  return result.err;
}

TEST(EmulateAsATool, NamesTheFlagThatATestNeeds) {
  EXPECT_THAT(Messages("", ""), testing::HasSubstr("--noincompatible_bazel_test_exec_run_under"));
}

TEST(EmulateAsATool, IsSilentInABuildAction) {
  EXPECT_EQ(Messages("unset TEST_TARGET; ", " --cpu=haswell"), "");
}

}  // namespace
}  // namespace marchkit::test
