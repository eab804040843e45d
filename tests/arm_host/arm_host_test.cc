#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/checkout.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

TEST(ArmHost, BuildsEmulatesAndExportsForBothArchitectures) {
  const Checkout checkout;
  if (checkout.Run("unshare --user --map-root-user --mount mount -t binfmt_misc none /mnt")
          .status != 0) {
    GTEST_SKIP() << "A user's namespace cannot have a binfmt_misc here.";
  }
  EXPECT_THAT(checkout.Run("tests/arm_host/imitate.sh tests/arm_host/check.sh"), Exits(0, ""));
}

}  // namespace
}  // namespace marchkit::test
