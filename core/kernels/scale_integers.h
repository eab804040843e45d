// Multiplies integers by a finite double: the exact product, rounded to nearest
// even, and saturated.

#ifndef MARCHKIT_CORE_KERNELS_SCALE_INTEGERS_H_
#define MARCHKIT_CORE_KERNELS_SCALE_INTEGERS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "core/kernels/vector.h"

namespace marchkit::kernels {

// In 128-bit integers, an element at a time.
template <typename T>
void ScaleExactly(std::byte* out, const std::byte* in, double factor, size_t n) {
  using Wide = __int128;
  // The factor is significand * 2^-shift. A product has at most 116 bits, so any
  // shift past 118 gives zero; and any factor of 2^64 or more saturates alike.
  const auto bits = BitCast<uint64_t>(factor);
  const int64_t magnitude = static_cast<int64_t>(bits % (uint64_t{1} << 52)) + (int64_t{1} << 52);
  const int64_t significand = bits >> 63 != 0 ? -magnitude : magnitude;
  const int shift = std::clamp(1075 - static_cast<int>(bits >> 52 & 0x7ff), -12, 118);
  const auto saturate = [](Wide value) {
    return std::clamp<Wide>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
  };
  for (size_t i = 0; i < n; ++i) {
    Wide product = Wide{Load<T>(in + i * sizeof(T))} * significand;
    if (shift > 0) {
      product = (product + (Wide{1} << (shift - 1)) - 1 + (product >> shift & 1)) >> shift;
    } else {
      product = saturate(product) * (Wide{1} << -shift);
    }
    Store(out + i * sizeof(T), static_cast<T>(saturate(product)));
  }
}

// For types of up to 32 bits. Rounding the product to a double first changes the
// result only if that lands on a half; those vectors are done exactly.
template <typename T>
void ScaleIntegers(std::byte* out, const std::byte* in, double factor, size_t n) {
  constexpr double kRounder = 0x1.8p52;
  // A factor with few significant bits, such as 0.5, gives exact products.
  const bool exact = static_cast<uint32_t>(BitCast<uint64_t>(factor)) == 0;
  size_t i = 0;
  for (; n - i >= kLanes; i += kLanes) {
    const F64s x = Convert<F64s>(Convert<I32s>(Load<Vector<T, kLanes>>(in + i * sizeof(T))));
    const F64s product = Lesser(Greater(x * factor, F64s(std::numeric_limits<T>::min())),
                                F64s(std::numeric_limits<T>::max()));
    const F64s rounded = product + kRounder - kRounder;
    if (!exact && __builtin_reduce_or(__builtin_elementwise_abs(product - rounded) == 0.5) != 0) {
      ScaleExactly<T>(out + i * sizeof(T), in + i * sizeof(T), factor, kLanes);
    } else {
      Store(out + i * sizeof(T), Convert<Vector<T, kLanes>>(Convert<I32s>(rounded)));
    }
  }
  ScaleExactly<T>(out + i * sizeof(T), in + i * sizeof(T), factor, n - i);
}

}  // namespace marchkit::kernels

#endif  // MARCHKIT_CORE_KERNELS_SCALE_INTEGERS_H_
