// Built only where the CPU has F16C, whose instructions are then a second oracle.

#include <immintrin.h>

#include <cstdint>
#include <random>

#include "gtest/gtest.h"
#include "marchkit.h"

TEST(F16c, AgreesWithConvert) {
  std::mt19937 random(3);
  for (int i = 0; i < 10000; ++i) {
    const float value = std::uniform_real_distribution(-70000.0f, 70000.0f)(random);
    uint16_t bits = 0;
    ASSERT_EQ(marchkit_convert(MARCHKIT_F16, &bits, MARCHKIT_F32, &value, 1), MARCHKIT_OK);
    ASSERT_EQ(bits, _cvtss_sh(value, _MM_FROUND_TO_NEAREST_INT)) << value;
  }
}
