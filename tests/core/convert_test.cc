#include <cstdint>
#include <random>
#include <tuple>
#include <vector>

#include "gtest/gtest.h"
#include "marchkit.h"
#include "tests/core/fenced_buffer.h"
#include "tests/core/reference.h"

namespace marchkit::test {
namespace {

void Check(marchkit_type to, marchkit_type from, const Elements& input) {
  std::vector<std::byte> in = Packed(from, input);
  std::vector<std::byte> out(input.size() * SizeOf(to));
  const Elements expected = ReferenceConvert(to, from, input);
  ASSERT_EQ(marchkit_convert(to, out.data(), from, in.data(), input.size()), MARCHKIT_OK);
  EXPECT_TRUE(SameBits(to, out.data(), expected, input.size()));
  if (SizeOf(to) == SizeOf(from)) {
    ASSERT_EQ(marchkit_convert(to, in.data(), from, in.data(), input.size()), MARCHKIT_OK);
    EXPECT_TRUE(SameBits(to, in.data(), expected, input.size())) << "in place";
  }
}

class Convert : public testing::TestWithParam<std::tuple<marchkit_type, marchkit_type>> {
 protected:
  const marchkit_type to_ = std::get<0>(GetParam());
  const marchkit_type from_ = std::get<1>(GetParam());
  std::mt19937_64 random_{2};
};

TEST_P(Convert, RoundsCorrectly) {
  Check(to_, from_, SizeOf(from_) == 2 ? Every16BitValue() : RandomElements(from_, 65536, random_));
}

TEST_P(Convert, StaysInsideBuffersOfEveryLength) {
  const Elements input = RandomElements(from_, 300, random_);
  const Elements expected = ReferenceConvert(to_, from_, input);
  FencedBuffer in, out;
  for (size_t n = 0; n <= 300; ++n) {
    for (const size_t offset : FencedBuffer::Offsets(n)) {
      void* source = in.Place(n * SizeOf(from_), offset);
      void* target = out.Place(n * SizeOf(to_), offset);
      Pack(from_, input, n, source);
      ASSERT_EQ(marchkit_convert(to_, target, from_, source, n), MARCHKIT_OK);
      ASSERT_TRUE(SameBits(to_, target, expected, n));
      ASSERT_TRUE(out.SurroundingsAreIntact()) << n;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Convert,
                         testing::Combine(testing::ValuesIn(kFloatingTypes),
                                          testing::ValuesIn(kFloatingTypes)));

class Narrow : public Convert {};

// Rounding twice, by way of f32, goes wrong just beside a tie.
TEST_P(Narrow, RoundsEveryTieAndItsNeighbours) {
  Elements input;
  const uint64_t infinity = Nearest(to_, 1e300);
  for (uint64_t bits = 0; bits < infinity; ++bits) {
    const double low = ValueOf(to_, bits);
    const double step =
        bits + 1 < infinity ? ValueOf(to_, bits + 1) - low : low - ValueOf(to_, bits - 1);
    const uint64_t tie = Nearest(from_, (low + step / 2) * (bits % 3 == 0 ? -1 : 1));
    input.insert(input.end(), {tie - 1, tie, tie + 1});
  }
  Check(to_, from_, input);
}

INSTANTIATE_TEST_SUITE_P(, Narrow,
                         testing::Combine(testing::Values(MARCHKIT_F16, MARCHKIT_BF16),
                                          testing::Values(MARCHKIT_F32, MARCHKIT_F64)));

TEST(Reference, KnowsPublishedValues) {
  EXPECT_EQ(ValueOf(MARCHKIT_F16, 0x7bff), 65504.0);
  EXPECT_EQ(ValueOf(MARCHKIT_F16, 0x8001), -0x1p-24);
  EXPECT_EQ(Nearest(MARCHKIT_F16, 1.0 / 3), 0x3555u);
  EXPECT_EQ(Nearest(MARCHKIT_F16, 65520.0), 0x7c00u);
  EXPECT_EQ(Nearest(MARCHKIT_BF16, 3.14159265), 0x4049u);
  EXPECT_EQ(Nearest(MARCHKIT_F32, 0.1), 0x3dcccccdu);
}

}  // namespace
}  // namespace marchkit::test
