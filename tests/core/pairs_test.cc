// The kernels that take two floating arrays: scaled_add, dot_norms and adasum.

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "marchkit.h"
#include "tests/core/fenced_buffer.h"
#include "tests/core/reference.h"

namespace marchkit::test {
namespace {

class Pairs : public testing::TestWithParam<marchkit_type> {
 protected:
  const marchkit_type type_ = GetParam();
  std::mt19937_64 random_{7};
};

TEST_P(Pairs, ScaledAddTakesEveryValueInPlace) {
  const Elements a = SizeOf(type_) == 2 ? Every16BitValue() : RandomElements(type_, 5003, random_);
  const Elements b = RandomElements(type_, a.size(), random_);
  const Elements expected = ReferenceScaledAdd(type_, 0.9, a, -1.0 / 3, b);
  for (const size_t into : {0, 1}) {
    std::array buffers = {Packed(type_, a), Packed(type_, b)};
    ASSERT_EQ(marchkit_scaled_add(type_, buffers[into].data(), 0.9, buffers[0].data(), -1.0 / 3,
                                  buffers[1].data(), a.size()),
              MARCHKIT_OK);
    EXPECT_TRUE(SameBits(type_, buffers[into].data(), expected, a.size()));
  }
}

TEST_P(Pairs, StayInsideBuffersOfEveryLength) {
  const Elements a = Gradient(type_, 300, random_);
  const Elements b = Gradient(type_, 300, random_);
  const Elements expected = ReferenceScaledAdd(type_, 0.9, a, 0.1, b);
  FencedBuffer first, second, out;
  for (size_t n = 0; n <= 300; ++n) {
    const Elements expected_sums = ReferenceDotNorms(type_, a, b, n);
    for (const size_t offset : FencedBuffer::Offsets(n)) {
      void* x = first.Place(n * SizeOf(type_), offset);
      void* y = second.Place(n * SizeOf(type_), offset);
      void* target = out.Place(n * SizeOf(type_), offset);
      Pack(type_, a, n, x);
      Pack(type_, b, n, y);
      ASSERT_EQ(marchkit_scaled_add(type_, target, 0.9, x, 0.1, y, n), MARCHKIT_OK);
      ASSERT_TRUE(SameBits(type_, target, expected, n));
      ASSERT_TRUE(out.SurroundingsAreIntact()) << n;
      double sums[3];
      ASSERT_EQ(marchkit_dot_norms(type_, x, y, n, sums), MARCHKIT_OK);
      ASSERT_TRUE(SameBits(MARCHKIT_F64, sums, expected_sums, 3)) << n;
    }
  }
}

TEST_P(Pairs, DotNormsTakesEveryValue) {
  const Elements all =
      SizeOf(type_) == 2 ? Every16BitValue() : RandomElements(type_, 4096, random_);
  // In short runs, so that a NaN or a huge value hides few others.
  for (auto run = all.begin(); run != all.end(); run += 16) {
    const Elements a(run, run + 16);
    const Elements b = Gradient(type_, 16, random_);
    double sums[3];
    ASSERT_EQ(marchkit_dot_norms(type_, Packed(type_, a).data(), Packed(type_, b).data(), 16, sums),
              MARCHKIT_OK);
    ASSERT_TRUE(SameBits(MARCHKIT_F64, sums, ReferenceDotNorms(type_, a, b, 16), 3)) << *run;
  }
}

TEST_P(Pairs, AdasumFollowsItsFormulaInPlace) {
  const Elements a = Gradient(type_, 5003, random_);
  const Elements b = ReferenceScaledAdd(type_, 0.5, a, 1, Gradient(type_, a.size(), random_));
  const Elements sums = ReferenceDotNorms(type_, a, b, a.size());
  const auto coefficient = [&](int norm) {
    return 1 - std::bit_cast<double>(sums[0]) / (2 * std::bit_cast<double>(sums[norm]));
  };
  std::vector<std::byte> data = Packed(type_, a);
  ASSERT_EQ(marchkit_adasum(type_, data.data(), data.data(), Packed(type_, b).data(), a.size()),
            MARCHKIT_OK);
  EXPECT_TRUE(SameBits(type_, data.data(),
                       ReferenceScaledAdd(type_, coefficient(1), a, coefficient(2), b), a.size()));
}

INSTANTIATE_TEST_SUITE_P(, Pairs, testing::ValuesIn(kFloatingTypes));

void ExpectDotNorms(marchkit_type type, const Elements& a, const Elements& b) {
  double sums[3];
  ASSERT_EQ(
      marchkit_dot_norms(type, Packed(type, a).data(), Packed(type, b).data(), a.size(), sums),
      MARCHKIT_OK);
  EXPECT_TRUE(SameBits(MARCHKIT_F64, sums, ReferenceDotNorms(type, a, b, a.size()), 3));
}

// From 8 MiB of each input the loops prefetch.
TEST(DotNorms, TakesLongArrays) {
  std::mt19937_64 random(8);
  for (const marchkit_type type : {MARCHKIT_F16, MARCHKIT_F32, MARCHKIT_F64}) {
    const Elements pattern = Gradient(type, 1021, random);
    const size_t n = (8 << 20) / SizeOf(type) + 21;
    Elements a(n), b(n);
    for (size_t i = 0; i < n; ++i) a[i] = b[n - 1 - i] = pattern[i % pattern.size()];
    ExpectDotNorms(type, a, b);
  }
}

// With AVX-512 an f16 zero stands for a tiny number until it is cleared.
TEST(DotNorms, KeepsF16ZerosOutOfTheSmallestSum) {
  constexpr uint64_t kLargest = 0x7bff, kSmallest = 1, kSign = 0x8000;
  for (const size_t n : {16, 4096, 8191, 65535}) {
    for (const uint64_t sign : {uint64_t{0}, kSign}) {
      Elements a(n, sign), b(n, kLargest);
      ExpectDotNorms(MARCHKIT_F16, a, b);
      ExpectDotNorms(MARCHKIT_F16, a, a);
      a[n - 16] = b[n - 16] = kSmallest;
      ExpectDotNorms(MARCHKIT_F16, a, b);
    }
  }
}

TEST(DotNorms, FindsOneF16ThatIsNotFinite) {
  std::mt19937_64 random(8);
  const Elements finite = Gradient(MARCHKIT_F16, 300, random);
  for (size_t i = 0; i < finite.size(); i += 7) {
    for (const uint64_t value : {0x7c00, 0xfc00, 0x7e00}) {
      Elements other = finite;
      other[i] = value;
      ExpectDotNorms(MARCHKIT_F16, finite, other);
      ExpectDotNorms(MARCHKIT_F16, other, Elements(other.size()));
    }
  }
}

using Point = std::array<double, 2>;

Point Adasum(Point a, Point b) {
  EXPECT_EQ(marchkit_adasum(MARCHKIT_F64, a.data(), a.data(), b.data(), 2), MARCHKIT_OK);
  return a;
}

TEST(Adasum, AddsOrthogonalAndAveragesEqualGradients) {
  EXPECT_EQ(Adasum({3, 0}, {0, 4}), (Point{3, 4}));
  EXPECT_EQ(Adasum({3, 4}, {3, 4}), (Point{3, 4}));
  EXPECT_EQ(Adasum({0, 0}, {3, 4}), (Point{3, 4}));
  EXPECT_EQ(Adasum({0x1p-256, 0}, {0x1p-256, 0}), (Point{0x1p-255, 0}));
  EXPECT_EQ(Adasum({0x1p-255, 0}, {0x1p-255, 0}), (Point{0x1p-255, 0}));
}

TEST(Adasum, StaysFiniteWhenOneGradientHasAlmostVanished) {
  for (const marchkit_type type : {MARCHKIT_BF16, MARCHKIT_F32}) {
    // The tiny one's coefficient is -2^131, and it takes away half of the other's last element.
    Elements tiny(600), usual(600, Nearest(type, 4)), expected = usual;
    tiny.back() = Nearest(type, 0x1p-130);
    expected.back() = Nearest(type, 2);
    for (const size_t into : {0, 1}) {
      for (const size_t first : {0, 1}) {
        std::array buffers = {Packed(type, tiny), Packed(type, usual)};
        ASSERT_EQ(marchkit_adasum(type, buffers[into].data(), buffers[first].data(),
                                  buffers[1 - first].data(), 600),
                  MARCHKIT_OK);
        EXPECT_TRUE(SameBits(type, buffers[into].data(), expected, 600));
      }
    }
  }
}

}  // namespace
}  // namespace marchkit::test
