#include <algorithm>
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

class Reduce : public testing::TestWithParam<std::tuple<marchkit_op, marchkit_type>> {
 protected:
  // Reduces into a buffer of its own, or into input number `into`.
  void Check(const std::vector<Elements>& inputs, size_t into = SIZE_MAX) const {
    std::vector<std::vector<std::byte>> buffers;
    std::vector<const void*> pointers;
    for (const Elements& input : inputs) {
      pointers.push_back(buffers.emplace_back(Packed(type_, input)).data());
    }
    buffers.emplace_back(buffers[0].size());
    void* out = buffers[std::min(into, inputs.size())].data();
    const size_t n = inputs[0].size();
    ASSERT_EQ(marchkit_reduce(op_, type_, out, pointers.data(), inputs.size(), n), MARCHKIT_OK);
    EXPECT_TRUE(SameBits(type_, out, ReferenceReduce(op_, type_, inputs), n));
  }

  std::vector<Elements> RandomInputs(size_t count, size_t n) {
    std::vector<Elements> inputs(count);
    for (Elements& input : inputs) input = RandomElements(type_, n, random_);
    return inputs;
  }

  const marchkit_op op_ = std::get<0>(GetParam());
  const marchkit_type type_ = std::get<1>(GetParam());
  std::mt19937_64 random_{1};
};

TEST_P(Reduce, FoldsAnyNumberOfInputs) {
  for (const size_t count : {1, 2, 3, 8, 17}) Check(RandomInputs(count, 1027));
}

TEST_P(Reduce, WorksInPlaceOnAnyInput) {
  for (const size_t count : {2, 3}) {
    for (size_t into = 0; into < count; ++into) Check(RandomInputs(count, 601), into);
  }
}

TEST_P(Reduce, StaysInsideBuffersOfEveryLength) {
  const std::vector<Elements> inputs = RandomInputs(2, 300);
  const Elements expected = ReferenceReduce(op_, type_, inputs);
  FencedBuffer a, b, out;
  for (size_t n = 0; n <= 300; ++n) {
    for (const size_t offset : FencedBuffer::Offsets(n)) {
      const size_t bytes = n * SizeOf(type_);
      void* pointers[] = {a.Place(bytes, offset), b.Place(bytes, offset), out.Place(bytes, offset)};
      Pack(type_, inputs[0], n, pointers[0]);
      Pack(type_, inputs[1], n, pointers[1]);
      ASSERT_EQ(marchkit_reduce(op_, type_, pointers[2], pointers, 2, n), MARCHKIT_OK);
      ASSERT_TRUE(SameBits(type_, pointers[2], expected, n));
      ASSERT_TRUE(out.SurroundingsAreIntact()) << n;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, Reduce,
                         testing::Combine(testing::ValuesIn(kOps), testing::ValuesIn(kTypes)));

class Reduce16Bits : public Reduce {};

TEST_P(Reduce16Bits, TakesEveryValue) { Check({Every16BitValue(), RandomInputs(1, 65536)[0]}); }

TEST_P(Reduce16Bits, TakesEveryPairAtTheEdgesOfTheNans) {
  const uint64_t infinity = Nearest(type_, 1e300);
  Elements edges = {0, 1, infinity - 1, infinity, infinity + 1, 0x7fff};
  for (const uint64_t edge : Elements(edges)) edges.push_back(edge | 0x8000);
  for (const uint64_t edge : edges) Check({edges, Elements(edges.size(), edge)});
}

INSTANTIATE_TEST_SUITE_P(, Reduce16Bits,
                         testing::Combine(testing::ValuesIn(kOps),
                                          testing::Values(MARCHKIT_F16, MARCHKIT_BF16)));

uint16_t ReduceF16(marchkit_op op, const std::vector<uint16_t>& values) {
  std::vector<const void*> inputs(values.size());
  for (size_t i = 0; i < values.size(); ++i) inputs[i] = &values[i];
  uint16_t out = 0;
  EXPECT_EQ(marchkit_reduce(op, MARCHKIT_F16, &out, inputs.data(), inputs.size(), 1), MARCHKIT_OK);
  return out;
}

TEST(ReduceF16, RoundsOnce) {
  EXPECT_EQ(ReduceF16(MARCHKIT_SUM, {0x6800, 0x3c00, 0x3c00}), 0x6801);  // 2048 + 1 + 1
  EXPECT_EQ(ReduceF16(MARCHKIT_SUM, {0x7bff, 0x7bff, 0xfbff}), 0x7bff);  // max + max - max
}

TEST(ReduceF16, OrdersZerosAndKeepsNanInEitherOrder) {
  EXPECT_EQ(ReduceF16(MARCHKIT_MIN, {0x0000, 0x8000}), 0x8000);
  EXPECT_EQ(ReduceF16(MARCHKIT_MIN, {0x8000, 0x0000}), 0x8000);
  EXPECT_EQ(ReduceF16(MARCHKIT_MAX, {0x0000, 0x8000}), 0x0000);
  EXPECT_EQ(ReduceF16(MARCHKIT_MAX, {0x8000, 0x0000}), 0x0000);
  EXPECT_GT(ReduceF16(MARCHKIT_MIN, {0x7e00, 0x3c00}) & 0x7fff, 0x7c00);
  EXPECT_GT(ReduceF16(MARCHKIT_MIN, {0x3c00, 0x7e00}) & 0x7fff, 0x7c00);
}

}  // namespace
}  // namespace marchkit::test
