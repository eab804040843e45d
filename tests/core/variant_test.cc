#include <cstdlib>

#include "gtest/gtest.h"
#include "marchkit.h"

// The BUILD file says which one, and chooses it with an emulated CPU or MARCHKIT_CPU.
TEST(Variant, IsTheOneExpected) {
  EXPECT_STREQ(marchkit_kernel_cpu(), std::getenv("EXPECTED_VARIANT"));
}
