#include "gtest/gtest.h"
#include "marchkit.h"

TEST(Variant, IsTheOneForTheCpu) { EXPECT_STREQ(marchkit_kernel_cpu(), EXPECTED_VARIANT); }
