// From 16 MiB of output the kernels take another loop, whose stores bypass the cache.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "marchkit.h"
#include "tests/core/fenced_buffer.h"
#include "tests/core/reference.h"

namespace marchkit::test {
namespace {

// The arrays repeat after a prime number of elements, so the reference computes only that many.
constexpr size_t kPeriod = 1021;
constexpr size_t kMargin = 256;
constexpr std::byte kFiller{0xa5};

// Starts `offset` bytes into a cache line, and has margins.
class LongArray {
 public:
  LongArray(marchkit_type type, size_t n, size_t offset)
      : type_(type),
        bytes_(n * SizeOf(type)),
        memory_(bytes_ + 2 * kMargin + 128, kFiller),
        data_(&memory_[kMargin + -reinterpret_cast<uintptr_t>(memory_.data()) % 64 + offset]) {}

  std::byte* data() const { return data_; }

  void Repeat(const Elements& pattern) {
    Pack(type_, pattern, kPeriod, data_);
    for (size_t done = kPeriod * SizeOf(type_); done < bytes_; done *= 2)
      std::memcpy(data_ + done, data_, std::min(done, bytes_ - done));
  }

  void ExpectRepeats(const Elements& pattern) const {
    const size_t period = kPeriod * SizeOf(type_);
    EXPECT_TRUE(SameBits(type_, data_, pattern, kPeriod));
    EXPECT_EQ(std::memcmp(data_, data_ + period, bytes_ - period), 0);
    EXPECT_EQ(std::count(data_ - kMargin, data_, kFiller), kMargin);
    EXPECT_EQ(std::count(data_ + bytes_, data_ + bytes_ + kMargin, kFiller), kMargin);
  }

 private:
  marchkit_type type_;
  size_t bytes_;
  std::vector<std::byte> memory_;
  std::byte* data_;
};

class LongArrays : public testing::Test {
 protected:
  using Kernel = std::function<marchkit_status(void* out, const void* a, const void* b, size_t n)>;

  // Draws the inputs' patterns. They give no NaN, whose payload may differ from loop to loop.
  void Draw(marchkit_type type) {
    from_ = type;
    for (Elements* pattern : {&a_, &b_})
      *pattern = (IsFloating(type) ? Gradient : RandomElements)(type, kPeriod, random_);
  }

  // The output starts at some element of a cache line. Outside emulation it also starts
  // a line, and in the middle of an element, and is an input.
  void Check(marchkit_type to, const Elements& expected, const Kernel& kernel) {
    const size_t n = (16 << 20) / SizeOf(to) + random_() % 100;
    const auto run = [&](const LongArray& out, const LongArray& a, const LongArray& b) {
      ASSERT_EQ(kernel(out.data(), a.data(), b.data(), n), MARCHKIT_OK);
      out.ExpectRepeats(expected);
    };
    LongArray a(from_, n, 0), b(from_, n, 8);
    a.Repeat(a_);
    b.Repeat(b_);
    run(LongArray(to, n, SizeOf(to) * (1 + random_() % 7)), a, b);
    if (!FencedBuffer::IsThorough()) return;
    for (const size_t offset : {0, 33}) run(LongArray(to, n, offset), a, b);
    if (to == from_) run(a, a, b);
  }

  marchkit_type from_ = MARCHKIT_F32;
  Elements a_, b_;
  std::mt19937_64 random_{8};
};

TEST_F(LongArrays, AreReduced) {
  for (const marchkit_type type : {MARCHKIT_F16, MARCHKIT_BF16, MARCHKIT_F64, MARCHKIT_U8}) {
    Draw(type);
    const size_t count = 2 + type % 2;
    const std::vector<Elements> patterns = {a_, b_, b_};
    Check(type, ReferenceReduce(MARCHKIT_SUM, type, {patterns.begin(), patterns.begin() + count}),
          [=](void* out, const void* a, const void* b, size_t n) {
            const void* inputs[] = {a, b, b};
            return marchkit_reduce(MARCHKIT_SUM, type, out, inputs, count, n);
          });
  }
}

TEST_F(LongArrays, AreConverted) {
  Draw(MARCHKIT_F32);
  for (const marchkit_type to : {MARCHKIT_F16, MARCHKIT_BF16, MARCHKIT_F64}) {
    Check(to, ReferenceConvert(to, MARCHKIT_F32, a_),
          [=](void* out, const void* a, const void*, size_t n) {
            return marchkit_convert(to, out, MARCHKIT_F32, a, n);
          });
  }
}

TEST_F(LongArrays, AreScaled) {
  Draw(MARCHKIT_F16);
  Check(from_, ReferenceScale(from_, a_, 0.3),
        [&](void* out, const void* a, const void*, size_t n) {
          return marchkit_scale(from_, out, a, 0.3, n);
        });
  Draw(MARCHKIT_F32);
  Check(from_, ReferenceScaledAdd(from_, 0.3, a_, -1.7, b_),
        [&](void* out, const void* a, const void* b, size_t n) {
          return marchkit_scaled_add(from_, out, 0.3, a, -1.7, b, n);
        });
}

}  // namespace
}  // namespace marchkit::test
