#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>

#include "tests/core/collective/world.h"

namespace marchkit::test {
namespace {

// The documented tree, from its root: the left side is the largest whole power of two.
Elements ReferenceAdasum(marchkit_type type, std::span<const Elements> inputs) {
  if (inputs.size() == 1) return inputs[0];
  const size_t left = std::bit_floor(inputs.size() - 1);
  const Elements a = ReferenceAdasum(type, inputs.first(left));
  const Elements b = ReferenceAdasum(type, inputs.subspan(left));
  const Elements sums = ReferenceDotNorms(type, a, b, a.size());
  const auto coefficient = [&](uint64_t norm_bits) {
    const auto norm = std::bit_cast<double>(norm_bits);
    return norm == 0 ? 1 : 1 - std::bit_cast<double>(sums[0]) / (2 * norm);
  };
  return ReferenceScaledAdd(type, coefficient(sums[1]), a, coefficient(sums[2]), b);
}

// Each rank's tensor has its own share of a common direction, so the pairing matters.
std::vector<Elements> Tensor(marchkit_type type, size_t n, std::mt19937_64& random) {
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::vector<double> common(n);
  for (double& value : common) value = uniform(random);
  std::vector<Elements> inputs(Ranks(), Elements(n));
  for (Elements& input : inputs) {
    const double share = 2 * uniform(random);
    for (size_t i = 0; i < n; ++i) input[i] = Nearest(type, share * common[i] + uniform(random));
  }
  return inputs;
}

// The ranks add up a dot product in another order than the reference. That shows in f64;
// the other types round the coefficients to f32, and with these seeds give the very bits.
testing::AssertionResult Matches(marchkit_type type, const Bytes& actual,
                                 const Elements& expected) {
  if (type != MARCHKIT_F64) return SameBits(type, actual.data(), expected, expected.size());
  for (size_t i = 0; i < expected.size(); ++i) {
    double value = 0;
    std::memcpy(&value, &actual[i * sizeof(value)], sizeof(value));
    if (!(std::fabs(value - ValueOf(type, expected[i])) < 1e-11)) {
      return testing::AssertionFailure() << "element " << i << " is " << value;
    }
  }
  return testing::AssertionSuccess();
}

void Check(marchkit_type type, const std::vector<size_t>& lengths) {
  SCOPED_TRACE(testing::Message() << "type " << type << ", " << lengths.size() << " tensors");
  std::mt19937_64 random(lengths.size());
  Elements own;
  Elements expected;
  for (const size_t length : lengths) {
    const std::vector<Elements> inputs = Tensor(type, length, random);
    const Elements result = ReferenceAdasum(type, inputs);
    own.insert(own.end(), inputs[Rank()].begin(), inputs[Rank()].end());
    expected.insert(expected.end(), result.begin(), result.end());
  }
  // Nothing may be written after the last tensor.
  own.push_back(0x55);
  expected.push_back(0x55);

  Bytes in = Packed(type, own);
  Bytes out = Packed(type, Elements(own.size(), 0x55));
  EXPECT_EQ(Adasum(type, out.data(), in.data(), lengths.data(), lengths.size()), 0);
  EXPECT_TRUE(Matches(type, out, expected));
  EXPECT_TRUE(SameOnEveryRank(out));
  EXPECT_TRUE(in == Packed(type, own));

  EXPECT_EQ(Adasum(type, in.data(), in.data(), lengths.data(), lengths.size()), 0);
  EXPECT_TRUE(in == out);

  // Every transport gives the same bits, in f64 too.
  in = Packed(type, own);
  EXPECT_EQ(marchkit_group_adasum(type, in.data(), in.data(), lengths.data(), lengths.size(),
                                  PlainGroup()),
            0);
  EXPECT_TRUE(in == out);
}

TEST(Adasum, MatchesTheReferenceForEachTensor) {
  for (const marchkit_type type : kFloatingTypes) {
    Check(type, {});
    Check(type, {0});
    Check(type, {1});
    Check(type, {840});
    Check(type, {3, 0, 1000, 1, 17, 0});
  }
}

TEST(Adasum, TakesTensorsThatCrossRounds) {
  const size_t round = Ranks() * (512 << 10) / sizeof(double);
  Check(MARCHKIT_F64, {5, round + round / 3, 100, round - round / 3});
}

TEST(Adasum, TakesMoreTensorsThanFitInOneBatch) {
  std::mt19937_64 random(3);
  std::vector<size_t> lengths(9001);
  for (size_t& length : lengths) length = random() % 8;
  Check(MARCHKIT_F64, lengths);
}

TEST(Adasum, AveragesEqualTensorsAndAddsOrthogonalOnesAndZeros) {
  const size_t ranks = Ranks();
  const size_t lengths[] = {ranks, ranks, ranks};
  std::vector<float> data(3 * ranks);
  std::fill_n(data.begin(), ranks, 3);
  data[ranks + Rank()] = 3;
  if (IsLast()) std::fill_n(data.rbegin(), ranks, 3);
  EXPECT_EQ(Adasum(MARCHKIT_F32, data.data(), data.data(), lengths, 3), 0);
  EXPECT_EQ(data, std::vector<float>(3 * ranks, 3));
}

TEST(Adasum, KeepsANaNInItsOwnTensor) {
  const size_t lengths[] = {1, 2};
  float data[] = {IsLast() ? NAN : 1, 2, 3};
  EXPECT_EQ(Adasum(MARCHKIT_F32, data, data, lengths, 2), 0);
  EXPECT_TRUE(std::isnan(data[0]));
  EXPECT_EQ(data[1], 2);
  EXPECT_EQ(data[2], 3);
}

}  // namespace
}  // namespace marchkit::test
