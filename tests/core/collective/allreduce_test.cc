#include <algorithm>
#include <cmath>

#include "tests/core/collective/world.h"

namespace marchkit::test {
namespace {

template <typename Wide>
Elements AverageIn(marchkit_type type, const std::vector<Elements>& inputs) {
  Elements result = inputs[0];
  for (size_t i = 0; i < result.size(); ++i) {
    auto total = static_cast<Wide>(ValueOf(type, inputs[0][i]));
    for (size_t rank = 1; rank < inputs.size(); ++rank) {
      total += static_cast<Wide>(ValueOf(type, inputs[rank][i]));
    }
    // In f64, so that a 16-bit quotient that was rounded twice would show.
    result[i] = Nearest(type, total / static_cast<double>(inputs.size()));
  }
  return result;
}

Elements Reference(marchkit_group_reduction reduction, marchkit_type type,
                   const std::vector<Elements>& inputs) {
  if (reduction == MARCHKIT_GROUP_SUM) return ReferenceReduce(MARCHKIT_SUM, type, inputs);
  return type == MARCHKIT_F64 ? AverageIn<double>(type, inputs) : AverageIn<float>(type, inputs);
}

// The data repeats with a prime period, so that the reference is quick at any length.
void Check(marchkit_group_reduction reduction, marchkit_type type, size_t n, bool in_place) {
  SCOPED_TRACE(testing::Message() << "reduction " << reduction << ", type " << type << ", n " << n
                                  << ", in place " << in_place << ", rank " << Rank());
  constexpr size_t kPeriod = 4099;
  constexpr size_t kMargin = 33;  // Odd, so that nothing is aligned.
  const std::vector<Elements> inputs = RandomInputs(type, std::min(n, kPeriod), n + type);
  const size_t size = SizeOf(type);
  const Bytes margin(kMargin, std::byte{0x5a});
  Bytes in(n * size + 2 * kMargin, margin[0]);
  Bytes out = in;
  for (size_t i = 0; i < n; i += kPeriod) {
    Pack(type, inputs[Rank()], std::min(kPeriod, n - i), &in[kMargin + i * size]);
  }
  const Bytes original = in;
  if (in_place) out = in;

  EXPECT_EQ(Allreduce(reduction, type, &out[kMargin], &(in_place ? out : in)[kMargin], n), 0);

  const Elements expected = Reference(reduction, type, inputs);
  testing::AssertionResult same = testing::AssertionSuccess();
  for (size_t i = 0; i < n && same; i += kPeriod) {
    same = SameBits(type, &out[kMargin + i * size], expected, std::min(kPeriod, n - i));
  }
  EXPECT_TRUE(same);
  EXPECT_TRUE(SameOnEveryRank(out));
  EXPECT_TRUE(in == original);
  EXPECT_TRUE(std::equal(margin.begin(), margin.end(), out.begin()));
  EXPECT_TRUE(std::equal(margin.begin(), margin.end(), out.rbegin()));
}

TEST(Allreduce, MatchesTheReferenceForEveryType) {
  for (const size_t n : {0, 1, 2, 3, 5, 84, 1001, 9001}) {
    for (const bool in_place : {false, true}) {
      for (const marchkit_type type : kTypes) Check(MARCHKIT_GROUP_SUM, type, n, in_place);
      for (const marchkit_type type : kFloatingTypes) {
        Check(MARCHKIT_GROUP_AVERAGE, type, n, in_place);
      }
    }
  }
}

TEST(Allreduce, MatchesTheReferenceOverSeveralRounds) {
  std::mt19937_64 random(1);
  for (const marchkit_type type : kFloatingTypes) {
    const size_t round = Ranks() * (512 << 10) / SizeOf(type);
    for (const size_t n : {round - 1, round, round + 1, 2 * round + random() % round}) {
      Check(static_cast<marchkit_group_reduction>(random() % 2), type, n, type % 2 == 0);
    }
  }
}

TEST(Allreduce, StreamsToAnOutputOfAnyAlignment) {
  constexpr size_t kLength = (16 << 20) + 21;
  std::vector<uint8_t> in(kLength), out(kLength + 3), expected(out.size());
  const int ranks = Ranks();
  for (size_t i = 0; i < kLength; ++i) {
    in[i] = i % 251;
    expected[i + 1] = in[i] * ranks;
  }
  EXPECT_EQ(Allreduce(MARCHKIT_GROUP_SUM, MARCHKIT_U8, &out[1], in.data(), kLength), 0);
  EXPECT_TRUE(out == expected);
}

double OfF16(marchkit_group_reduction reduction, double own) {
  auto bits = static_cast<uint16_t>(Nearest(MARCHKIT_F16, own));
  EXPECT_EQ(Allreduce(reduction, MARCHKIT_F16, &bits, &bits, 1), 0);
  return ValueOf(MARCHKIT_F16, bits);
}

TEST(Allreduce, AveragesTheLargestAndSmallestF16) {
  EXPECT_EQ(OfF16(MARCHKIT_GROUP_AVERAGE, 65504), 65504);
  EXPECT_EQ(OfF16(MARCHKIT_GROUP_AVERAGE, 0x1p-24), 0x1p-24);
}

// In f16, 2048 + 1 is 2048.
TEST(Allreduce, RoundsOnce) {
  EXPECT_EQ(OfF16(MARCHKIT_GROUP_SUM, Rank() == 0 ? 2048 : 1),
            ValueOf(MARCHKIT_F16, Nearest(MARCHKIT_F16, 2047 + Ranks())));
}

TEST(Allreduce, LetsEachRankChooseWhetherToWorkInPlace) {
  for (const size_t n : {840, 84000}) Check(MARCHKIT_GROUP_SUM, MARCHKIT_BF16, n, Rank() % 2 == 0);
}

TEST(Allreduce, GivesTheSameBitsWhereOneRankFlushesDenormals) {
  Bytes data = Packed(MARCHKIT_F32, Elements(100, 1));
  marchkit_set_flush_denormal(IsLast() ? 1 : 0);
  EXPECT_EQ(Allreduce(MARCHKIT_GROUP_SUM, MARCHKIT_F32, data.data(), data.data(), 100), 0);
  marchkit_set_flush_denormal(0);
  EXPECT_TRUE(SameOnEveryRank(data));
}

// Which NaN a sum of two keeps depends on the order of its operands.
TEST(Allreduce, GivesEveryRankTheSameNaNAtAnyAlignment) {
  for (const marchkit_type type : kFloatingTypes) {
    constexpr size_t kLength = 333;
    const size_t size = SizeOf(type);
    Bytes data(Rank() * size + kLength * size);
    std::byte* own = &data[Rank() * size];
    Pack(type, Elements(kLength, Nearest(type, NAN) + Rank() + 1), kLength, own);
    EXPECT_EQ(Allreduce(MARCHKIT_GROUP_SUM, type, own, own, kLength), 0);
    EXPECT_TRUE(SameOnEveryRank({own, own + kLength * size}));
  }
}

// The ranks race through calls of random lengths, with nothing else to keep them in step.
TEST(Allreduce, KeepsOneCallApartFromTheNext) {
  std::mt19937 random(4);
  int wrong = 0;
  for (int call = 0; call < 200; ++call) {
    std::vector<int32_t> data(random() % (1 << random() % 17), call * (Rank() + 1));
    wrong += Allreduce(MARCHKIT_GROUP_SUM, MARCHKIT_I32, data.data(), data.data(), data.size());
    std::erase(data, call * Ranks() * (Ranks() + 1) / 2);
    wrong += data.size();
  }
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace marchkit::test
