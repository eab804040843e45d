#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "gtest/gtest.h"
#include "marchkit.h"

namespace {

template <typename Enum>
Enum Unknown(int value) {
  Enum result;
  std::memcpy(&result, &value, sizeof result);
  return result;
}

class Arguments : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(data_, kData) << "a refused call wrote something"; }

  marchkit_status Sum(void* out, const void* a, const void* b, size_t n) {
    const void* inputs[] = {a, b};
    return marchkit_reduce(MARCHKIT_SUM, MARCHKIT_F32, out, inputs, 2, n);
  }

  static constexpr std::array<float, 12> kData = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  std::array<float, 12> data_ = kData;
  float* const a_ = data_.data();
  float* const b_ = a_ + 4;
  float* const c_ = a_ + 8;
};

TEST_F(Arguments, PartialOverlapIsRefused) {
  EXPECT_EQ(Sum(a_ + 1, a_, c_, 4), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(Sum(a_, c_, a_ + 3, 4), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(marchkit_convert(MARCHKIT_F16, a_, MARCHKIT_F32, a_, 4), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(marchkit_convert(MARCHKIT_F32, a_, MARCHKIT_F16, a_, 4), MARCHKIT_INVALID_ARGUMENT);
}

TEST_F(Arguments, AdjacentBuffersAndOverlappingInputsAreFine) {
  EXPECT_EQ(Sum(a_, b_, b_ + 1, 4), MARCHKIT_OK);
  EXPECT_EQ(data_, (std::array<float, 12>{11, 13, 15, 17, 5, 6, 7, 8, 9, 10, 11, 12}));
  data_ = kData;
}

TEST_F(Arguments, NullIsRefusedUnlessThereAreNoElements) {
  EXPECT_EQ(Sum(nullptr, a_, b_, 4), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(Sum(c_, a_, nullptr, 4), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(marchkit_reduce(MARCHKIT_SUM, MARCHKIT_F32, c_, nullptr, 2, 4),
            MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(marchkit_convert(MARCHKIT_F16, c_, MARCHKIT_F32, nullptr, 4),
            MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(Sum(nullptr, nullptr, nullptr, 0), MARCHKIT_OK);
  EXPECT_EQ(marchkit_convert(MARCHKIT_F16, nullptr, MARCHKIT_F32, nullptr, 0), MARCHKIT_OK);
}

TEST_F(Arguments, NoInputsAndUnknownValuesAreRefused) {
  const void* inputs[] = {a_};
  EXPECT_EQ(marchkit_reduce(MARCHKIT_SUM, MARCHKIT_F32, c_, inputs, 0, 4),
            MARCHKIT_INVALID_ARGUMENT);
  for (const int value : {-1, 8, 1000}) {
    const auto type = Unknown<marchkit_type>(value);
    EXPECT_EQ(marchkit_reduce(Unknown<marchkit_op>(value), MARCHKIT_F32, c_, inputs, 1, 4),
              MARCHKIT_INVALID_ARGUMENT);
    EXPECT_EQ(marchkit_reduce(MARCHKIT_SUM, type, c_, inputs, 1, 4), MARCHKIT_INVALID_ARGUMENT);
    EXPECT_EQ(marchkit_convert(type, c_, MARCHKIT_F32, a_, 4), MARCHKIT_INVALID_ARGUMENT);
    EXPECT_EQ(marchkit_convert(MARCHKIT_F32, c_, type, a_, 0), MARCHKIT_INVALID_ARGUMENT);
  }
}

TEST_F(Arguments, ALengthBeyondMemoryIsRefused) {
  EXPECT_EQ(Sum(a_, a_, a_, SIZE_MAX / 4 + 2), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(Sum(a_, a_, a_, SIZE_MAX / 4), MARCHKIT_INVALID_ARGUMENT);
}

TEST_F(Arguments, EveryKernelChecksItsBuffers) {
  double sums[3];
  for (const auto kernel : {+[](void* out, const void* a, const void* b) {
                              return marchkit_adasum(MARCHKIT_F32, out, a, b, 4);
                            },
                            +[](void* out, const void* a, const void* b) {
                              return marchkit_scaled_add(MARCHKIT_F32, out, 2, a, 3, b, 4);
                            }}) {
    EXPECT_EQ(kernel(a_ + 1, a_, c_), MARCHKIT_INVALID_ARGUMENT);
    EXPECT_EQ(kernel(a_ + 1, c_, a_), MARCHKIT_INVALID_ARGUMENT);
    EXPECT_EQ(kernel(a_, b_, nullptr), MARCHKIT_INVALID_ARGUMENT);
  }
  EXPECT_EQ(marchkit_scale(MARCHKIT_F32, a_ + 1, a_, 2, 4), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(marchkit_scale(Unknown<marchkit_type>(8), a_, a_, 2, 4), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(marchkit_dot_norms(MARCHKIT_F32, a_, b_, 0, nullptr), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(marchkit_dot_norms(MARCHKIT_F32, a_, nullptr, 4, sums), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(marchkit_dot_norms(MARCHKIT_F64, sums, a_, 3, sums), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(marchkit_dot_norms(MARCHKIT_F32, nullptr, nullptr, 0, sums), MARCHKIT_OK);
}

TEST_F(Arguments, IntegersTakeOnlyFiniteFactors) {
  EXPECT_EQ(marchkit_scale(MARCHKIT_I32, a_, a_, INFINITY, 4), MARCHKIT_INVALID_ARGUMENT);
  EXPECT_EQ(marchkit_scale(MARCHKIT_U8, a_, a_, NAN, 4), MARCHKIT_INVALID_ARGUMENT);
}

TEST_F(Arguments, IntegersAreRefusedWhereOnlyFloatsMakeSense) {
  double sums[3];
  EXPECT_EQ(marchkit_dot_norms(MARCHKIT_I8, a_, b_, 4, sums), MARCHKIT_UNSUPPORTED);
  EXPECT_EQ(marchkit_adasum(MARCHKIT_I32, c_, a_, b_, 4), MARCHKIT_UNSUPPORTED);
  EXPECT_EQ(marchkit_scaled_add(MARCHKIT_I32, c_, 1, a_, 1, b_, 4), MARCHKIT_UNSUPPORTED);
  EXPECT_EQ(marchkit_convert(MARCHKIT_I32, c_, MARCHKIT_F32, a_, 4), MARCHKIT_UNSUPPORTED);
  EXPECT_EQ(marchkit_convert(MARCHKIT_F32, c_, MARCHKIT_U8, a_, 4), MARCHKIT_UNSUPPORTED);
}

}  // namespace
