// Every variant adds in the same order, whatever the width of its vectors: element
// i goes to partial sum i % 16, and those are then added from first to last.

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "core/kernels/datapath.h"
#include "core/kernels/formats.h"
#include "core/kernels/kernels.h"
#include "core/kernels/vector.h"
#include "core/marchkit.h"

namespace marchkit::kernels {
namespace {

constexpr size_t kPartialSums = 16;

// The partial sums, in vectors that have the room of kCount floats.
template <size_t kCount>
struct Sums {
  static constexpr size_t kDoubles = kCount / 2;
  static constexpr size_t kVectors = kPartialSums / kDoubles;
  using Doubles = Vector<double, kDoubles>;

  template <typename T>
  MARCHKIT_INLINE static Doubles AddProduct(Doubles sum, Doubles x, Doubles y) {
#if defined(__FMA__) || defined(__aarch64__)
    // The product of two floats is exact in a double, so fusing changes nothing.
    if constexpr (std::is_same_v<T, float>) return __builtin_elementwise_fma(x, y, sum);
#endif
    return sum + x * y;
  }

  // Adds kPartialSums elements of each input.
  template <typename T>
  MARCHKIT_INLINE void Add(const std::byte* a, const std::byte* b) {
#pragma unroll
    for (size_t i = 0; i < kVectors; ++i) {
      const auto x = Convert<Doubles>(Load<Vector<T, kDoubles>>(a + i * kDoubles * sizeof(T)));
      const auto y = Convert<Doubles>(Load<Vector<T, kDoubles>>(b + i * kDoubles * sizeof(T)));
      ab[i] = AddProduct<T>(ab[i], x, y);
      aa[i] = AddProduct<T>(aa[i], x, x);
      bb[i] = AddProduct<T>(bb[i], y, y);
    }
  }

  MARCHKIT_INLINE static double Total(const Doubles (&sums)[kVectors]) {
    double total = 0;
#pragma unroll
    for (size_t i = 0; i < kPartialSums; ++i) total += sums[i / kDoubles][i % kDoubles];
    return total;
  }

  Doubles ab[kVectors], aa[kVectors], bb[kVectors];
};

// Asks for the kBytes that both inputs will reach soon, if they are too long for the cache. A loop
// with this much work does not run far enough ahead by itself. Zen 4, at half width, only loses.
template <size_t kCount, size_t kBytes>
MARCHKIT_INLINE void Prefetch(const std::byte* a, const std::byte* b, size_t offset, size_t size) {
  constexpr size_t kDistance = 2048;
  if (kCount < kLanes || size < 8 << 20) return;
#pragma unroll
  for (size_t line = 0; line < kBytes; line += 64) {
    __builtin_prefetch(a + offset + kDistance + line);
    __builtin_prefetch(b + offset + kDistance + line);
  }
}

// `n` is a multiple of kPartialSums.
template <typename T, size_t kCount>
MARCHKIT_INLINE void AddAll(Sums<kCount>& sums, const std::byte* a, const std::byte* b, size_t n) {
  for (size_t i = 0; i < n; i += kPartialSums) {
    Prefetch<kCount, kPartialSums * sizeof(T)>(a, b, i * sizeof(T), n * sizeof(T));
    sums.template Add<T>(a + i * sizeof(T), b + i * sizeof(T));
  }
}

// With AVX-512, two narrow conversions spare the shuffle port, which the step to f64 keeps busy.
using Half = F16<kRegisterBytes == 64 ? 8 : kLanes>;

// Goes through a small ring of f32, since converting that from memory takes no shuffle.
// Each step refills the place that it has just read, so the two kinds of work overlap.
template <typename Format, size_t kCount>
MARCHKIT_INLINE void AddAll16Bit(Sums<kCount>& sums, const std::byte* a, const std::byte* b,
                                 size_t n) {
  constexpr size_t kRing = 128, kUnroll = kCount / 2;
  constexpr size_t kWidened = sizeof(typename Format::Stored) / Format::kSize;
  alignas(64) std::byte wide_a[kRing * sizeof(float)], wide_b[kRing * sizeof(float)];
  const auto widen = [&](size_t start, size_t place) MARCHKIT_INLINE_LAMBDA {
#pragma unroll
    for (size_t i = 0; i < kPartialSums; i += kWidened) {
      Store(wide_a + place + i * sizeof(float), Opaque(LoadWide<Format>(a, start + i, kWidened)));
      Store(wide_b + place + i * sizeof(float), Opaque(LoadWide<Format>(b, start + i, kWidened)));
    }
  };
  const auto add = [&](size_t place) MARCHKIT_INLINE_LAMBDA {
    sums.template Add<float>(wide_a + place, wide_b + place);
  };
  const size_t lead = std::min(n, kRing);
#pragma nounroll
  for (size_t i = 0; i < lead; i += kPartialSums) widen(i, i * sizeof(float));
  size_t i = lead;
  const auto run = [&](auto many) MARCHKIT_INLINE_LAMBDA {
#pragma nounroll
    for (; i + many * kPartialSums <= n; i += many * kPartialSums) {
      Prefetch<kCount, many * kPartialSums * 2>(a, b, i * 2, n * 2);
      const size_t place = i % kRing * sizeof(float);
#pragma unroll
      for (size_t j = 0; j < many * kPartialSums; j += kPartialSums) {
        add(place + j * sizeof(float));
        widen(i + j, place + j * sizeof(float));
      }
    }
  };
  run(Count<kUnroll>());
  run(Count<1>());
#pragma nounroll
  for (i = n - lead; i < n; i += kPartialSums) add(i % kRing * sizeof(float));
}

template <size_t kCount, size_t kSize, auto kAddAll>
void DotNorms(const std::byte* a, const std::byte* b, size_t n, double out[3]) {
  Sums<kCount> sums = {};
  const size_t whole = n - n % kPartialSums;
  kAddAll(sums, a, b, whole);
  if (whole < n) {
    std::byte last_a[kPartialSums * kSize] = {}, last_b[kPartialSums * kSize] = {};
    __builtin_memcpy(last_a, a + whole * kSize, (n - whole) * kSize);
    __builtin_memcpy(last_b, b + whole * kSize, (n - whole) * kSize);
    kAddAll(sums, last_a, last_b, kPartialSums);
  }
  out[0] = sums.Total(sums.ab);
  out[1] = sums.Total(sums.aa);
  out[2] = sums.Total(sums.bb);
}

template <size_t kCount>
void DotNormsOfType(marchkit_type type, const std::byte* a, const std::byte* b, size_t n,
                    double out[3]) {
  switch (type) {
    case MARCHKIT_F16:
      return DotNorms<kCount, 2, AddAll16Bit<Half, kCount>>(a, b, n, out);
    case MARCHKIT_BF16:
      return DotNorms<kCount, 2, AddAll16Bit<BF16<kCount>, kCount>>(a, b, n, out);
    case MARCHKIT_F32:
      return DotNorms<kCount, 4, AddAll<float, kCount>>(a, b, n, out);
    default:
      return DotNorms<kLanes, 8, AddAll<double, kLanes>>(a, b, n, out);
  }
}

}  // namespace
}  // namespace marchkit::kernels

void marchkit_dot_norms_kernel(marchkit_type type, const void* a, const void* b, size_t n,
                               double out[3]) {
  namespace kernels = marchkit::kernels;
  kernels::WithConversionLanes([=](auto lanes) {
    kernels::DotNormsOfType<lanes>(type, static_cast<const std::byte*>(a),
                                   static_cast<const std::byte*>(b), n, out);
  });
}
