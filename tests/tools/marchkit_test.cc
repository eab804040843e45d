#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

TEST(Marchkit, NamesAConfig) {
  EXPECT_THAT(Execute({Path("marchkit"), "cpu"}), Exits(0, "Best config: --config="));
}

TEST(Marchkit, SaysWhatItWasBuiltForAndWith) {
  const std::string version = Output({Path("marchkit"), "--version"});
  EXPECT_THAT(version, testing::MatchesRegex("marchkit [0-9.]+\n"
                                             "Built for: .*, glibc 2\\.[0-9]+ or later\n"
                                             "Built with: Clang [0-9.]+, libstdc\\+\\+ [0-9]+\n"));
  EXPECT_THAT(version, testing::HasSubstr("Clang " + Split(__clang_version__)[0]));
  EXPECT_THAT(Execute({Path("marchkit"), "--version", "x"}), Exits(2, "takes no argument"));
}

TEST(Marchkit, ExplainsItsUse) {
  EXPECT_THAT(Execute({Path("marchkit"), "--help"}), Exits(0, "marchkit cpu [--json]"));
  EXPECT_THAT(Execute({Path("marchkit")}), Exits(2, "name a command"));
  EXPECT_THAT(Execute({Path("marchkit"), "cpu", "--jsn"}), Exits(2, "does not take '--jsn'"));
}

TEST(Marchkit, EchoesNoTerminalEscape) {
  EXPECT_THAT(Execute({Path("marchkit"), "\033[2J"}), Exits(2, "no command '\\x1b[2J'"));
}

TEST(Marchkit, ReportsOutputThatWasLost) {
  EXPECT_THAT(Shell(".", "$PATH_OF_marchkit cpu >/dev/full"), Exits(2, "cannot write"));
}

}  // namespace
}  // namespace marchkit::test
