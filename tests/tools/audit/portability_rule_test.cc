#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {

TEST(PortabilityTest, FailsOnCodeAboveItsCpu) {
  EXPECT_THAT(Execute({Path("too_new")}), Exits(1, "FAIL --cpu=westmere: needs avx\nPASS --abi"));
}

}  // namespace marchkit::test
