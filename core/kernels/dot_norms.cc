// Every variant adds in the same order, whatever the width of its vectors: element
// i goes to partial sum i % 16, and those are then added from first to last.

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "core/kernels/formats.h"
#include "core/kernels/kernels.h"
#include "core/kernels/vector.h"
#include "core/marchkit.h"

namespace marchkit::kernels {
namespace {

constexpr size_t kPartialSums = 16;
constexpr size_t kDoubles = kVectorBytes / sizeof(double);
constexpr size_t kVectors = kPartialSums / kDoubles;
using Doubles = Vector<double>;

struct Sums {
  Doubles ab[kVectors], aa[kVectors], bb[kVectors];
};

template <typename T>
MARCHKIT_INLINE Doubles AddProduct(Doubles sum, Doubles x, Doubles y) {
#if defined(__FMA__) || defined(__aarch64__)
  // The product of two floats is exact in a double, so fusing changes nothing.
  if constexpr (std::is_same_v<T, float>) return __builtin_elementwise_fma(x, y, sum);
#endif
  return sum + x * y;
}

// Adds kPartialSums elements of each input.
template <typename T>
MARCHKIT_INLINE void Add(Sums& sums, const std::byte* a, const std::byte* b) {
#pragma unroll
  for (size_t i = 0; i < kVectors; ++i) {
    const auto x = Convert<Doubles>(Load<Vector<T, kDoubles>>(a + i * kDoubles * sizeof(T)));
    const auto y = Convert<Doubles>(Load<Vector<T, kDoubles>>(b + i * kDoubles * sizeof(T)));
    sums.ab[i] = AddProduct<T>(sums.ab[i], x, y);
    sums.aa[i] = AddProduct<T>(sums.aa[i], x, x);
    sums.bb[i] = AddProduct<T>(sums.bb[i], y, y);
  }
}

// `n` is a multiple of kPartialSums.
template <typename T>
MARCHKIT_INLINE void AddAll(Sums& sums, const std::byte* a, const std::byte* b, size_t n) {
  size_t i = 0;
  for (; 2 * n * sizeof(T) >= kBeyondCache && i < n; i += kPartialSums) {
    PrefetchAhead<kPartialSums * sizeof(T)>(a, i * sizeof(T));
    PrefetchAhead<kPartialSums * sizeof(T)>(b, i * sizeof(T));
    Add<T>(sums, a + i * sizeof(T), b + i * sizeof(T));
  }
  for (; i < n; i += kPartialSums) Add<T>(sums, a + i * sizeof(T), b + i * sizeof(T));
}

// Goes through a small ring of f32, since converting that from memory takes no shuffle.
// Each step refills the place that it has just read, so the two kinds of work overlap.
template <typename Format>
MARCHKIT_INLINE void AddAll16Bit(Sums& sums, const std::byte* a, const std::byte* b, size_t n) {
  constexpr size_t kRing = 128;
  alignas(64) std::byte wide_a[kRing * sizeof(float)], wide_b[kRing * sizeof(float)];
  const auto widen = [&](size_t start, size_t place) MARCHKIT_INLINE_LAMBDA {
#pragma unroll
    for (size_t i = 0; i < kPartialSums; i += kLanes) {
      Store(wide_a + place + i * sizeof(float), LoadWide<Format>(a, start + i, kLanes));
      Store(wide_b + place + i * sizeof(float), LoadWide<Format>(b, start + i, kLanes));
    }
  };
  const auto add = [&](size_t place)
                       MARCHKIT_INLINE_LAMBDA { Add<float>(sums, wide_a + place, wide_b + place); };
  const size_t lead = std::min(n, kRing);
#pragma nounroll
  for (size_t i = 0; i < lead; i += kPartialSums) widen(i, i * sizeof(float));
#pragma nounroll
  for (size_t i = lead; i < n; i += kPartialSums) {
    PrefetchAhead(a, i * Format::kSize);
    PrefetchAhead(b, i * Format::kSize);
    add(i % kRing * sizeof(float));
    widen(i, i % kRing * sizeof(float));
  }
#pragma nounroll
  for (size_t i = n - lead; i < n; i += kPartialSums) add(i % kRing * sizeof(float));
}

template <size_t kSize, auto kAddAll>
void DotNorms(const std::byte* a, const std::byte* b, size_t n, double out[3]) {
  Sums sums = {};
  const size_t whole = n - n % kPartialSums;
  kAddAll(sums, a, b, whole);
  if (whole < n) {
    std::byte last_a[kPartialSums * kSize] = {}, last_b[kPartialSums * kSize] = {};
    __builtin_memcpy(last_a, a + whole * kSize, (n - whole) * kSize);
    __builtin_memcpy(last_b, b + whole * kSize, (n - whole) * kSize);
    kAddAll(sums, last_a, last_b, kPartialSums);
  }
  double ab = 0, aa = 0, bb = 0;
#pragma unroll
  for (size_t i = 0; i < kPartialSums; ++i) {
    ab += sums.ab[i / kDoubles][i % kDoubles];
    aa += sums.aa[i / kDoubles][i % kDoubles];
    bb += sums.bb[i / kDoubles][i % kDoubles];
  }
  out[0] = ab;
  out[1] = aa;
  out[2] = bb;
}

}  // namespace
}  // namespace marchkit::kernels

void marchkit_dot_norms_kernel(marchkit_type type, const void* a, const void* b, size_t n,
                               double out[3]) {
  namespace kernels = marchkit::kernels;
  const auto* x = static_cast<const std::byte*>(a);
  const auto* y = static_cast<const std::byte*>(b);
  switch (type) {
    case MARCHKIT_F16:
      return kernels::DotNorms<2, kernels::AddAll16Bit<kernels::F16>>(x, y, n, out);
    case MARCHKIT_BF16:
      return kernels::DotNorms<2, kernels::AddAll16Bit<kernels::BF16>>(x, y, n, out);
    case MARCHKIT_F32:
      return kernels::DotNorms<4, kernels::AddAll<float>>(x, y, n, out);
    default:
      return kernels::DotNorms<8, kernels::AddAll<double>>(x, y, n, out);
  }
}
