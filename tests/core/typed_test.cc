#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "gtest/gtest.h"
#include "marchkit.hpp"

namespace marchkit {
namespace {

using Floats = std::vector<float>;

static_assert(Floating<BFloat16> && !Floating<int32_t>);

TEST(Typed, CallsEachKernel) {
  const Floats a = {3, 0};
  const std::array<float, 2> b = {0, 4};
  Floats out(2);
  ASSERT_EQ(Reduce(MARCHKIT_SUM, std::span(out), a, b, a), MARCHKIT_OK);
  EXPECT_EQ(out, (Floats{6, 4}));
  ASSERT_EQ(ReducePointers(MARCHKIT_MAX, std::span(out), std::vector{a.data(), b.data()}),
            MARCHKIT_OK);
  EXPECT_EQ(out, (Floats{3, 4}));
  ASSERT_EQ(Scale(std::span(out), out, 2), MARCHKIT_OK);
  EXPECT_EQ(out, (Floats{6, 8}));
  ASSERT_EQ(ScaledAdd(std::span(out), 2, a, 3, b), MARCHKIT_OK);
  EXPECT_EQ(out, (Floats{6, 12}));
  ASSERT_EQ(Adasum(std::span(out), a, b), MARCHKIT_OK);
  EXPECT_EQ(out, (Floats{3, 4}));

  std::array<double, 3> sums = {};
  ASSERT_EQ(DotNorms(std::span(a), b, sums), MARCHKIT_OK);
  EXPECT_EQ(sums, (std::array<double, 3>{0, 9, 16}));
  std::array<Float16, 2> halves = {};
  ASSERT_EQ(Convert(std::span(halves), std::span(a)), MARCHKIT_OK);
  EXPECT_EQ(halves[0], Float16{0x4200});
}

TEST(Typed, RefusesLengthsThatDiffer) {
  Floats two(2), three(3);
  std::array<double, 3> sums = {};
  EXPECT_EQ(Reduce(MARCHKIT_SUM, std::span(two), two, three), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(Convert(std::span(two), std::span(three)), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(Scale(std::span(two), three, 1), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(ScaledAdd(std::span(two), 1, two, 1, three), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(DotNorms(std::span(two), three, sums), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(Adasum(std::span(two), three, two), MARCHKIT_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace marchkit
