#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

#include "gtest/gtest.h"
#include "marchkit.h"
#include "tests/core/reference.h"

namespace marchkit::test {
namespace {

class EveryF32 : public testing::TestWithParam<marchkit_type> {};

// Rounding is monotonic, so the reference is needed only at the two ends of a run of equal results.
TEST_P(EveryF32, IsRoundedCorrectly) {
  constexpr size_t kBlock = 1 << 16;
  const marchkit_type type = GetParam();
  std::vector<uint32_t> in(kBlock);
  std::vector<uint16_t> out(kBlock);
  for (uint64_t start = 0; start < uint64_t{1} << 32; start += kBlock) {
    std::iota(in.begin(), in.end(), static_cast<uint32_t>(start));
    ASSERT_EQ(marchkit_convert(type, out.data(), MARCHKIT_F32, in.data(), kBlock), MARCHKIT_OK);
    for (size_t i = 0; i < kBlock; ++i) {
      if (i > 0 && i + 1 < kBlock && out[i - 1] == out[i] && out[i] == out[i + 1]) continue;
      ASSERT_TRUE(SameBits(type, &out[i], {Nearest(type, std::bit_cast<float>(in[i]))}, 1))
          << in[i];
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, EveryF32, testing::Values(MARCHKIT_F16, MARCHKIT_BF16));

TEST(Length, CanBeAbove2To31) {
  constexpr size_t kN = (size_t{1} << 31) + 77;
  std::vector<uint16_t> data(kN, 0x3c00);
  const void* inputs[] = {data.data(), data.data()};
  void* out = data.data();
  ASSERT_EQ(marchkit_reduce(MARCHKIT_SUM, MARCHKIT_F16, out, inputs, 2, kN), MARCHKIT_OK);
  ASSERT_EQ(marchkit_convert(MARCHKIT_BF16, out, MARCHKIT_F16, out, kN), MARCHKIT_OK);
  ASSERT_EQ(marchkit_scale(MARCHKIT_BF16, out, out, 4, kN), MARCHKIT_OK);
  ASSERT_EQ(marchkit_adasum(MARCHKIT_BF16, out, out, out, kN), MARCHKIT_OK);
  EXPECT_EQ(static_cast<size_t>(std::ranges::count(data, 0x4100)), kN);
  double sums[3];
  ASSERT_EQ(marchkit_dot_norms(MARCHKIT_BF16, out, out, kN, sums), MARCHKIT_OK);
  EXPECT_EQ(sums[0], 64.0 * kN);
}

}  // namespace
}  // namespace marchkit::test
