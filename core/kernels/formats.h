// How each element type is stored and computed. A format has the size of an element,
// the vector type `Stored`, and `Widen` and `Narrow` between that and the type to compute in.

#ifndef MARCHKIT_CORE_KERNELS_FORMATS_H_
#define MARCHKIT_CORE_KERNELS_FORMATS_H_

#include "core/kernels/vector.h"

#if defined(__F16C__) || defined(__aarch64__)
#include "core/kernels/f16_hardware.h"  // IWYU pragma: export
#else
#include "core/kernels/f16_software.h"  // IWYU pragma: export
#endif

namespace marchkit::kernels {

// A type that is computed as it is stored.
template <typename V>
struct Plain {
  static constexpr size_t kSize = sizeof(LaneOf<V>);
  using Stored = V;
  MARCHKIT_INLINE static V Widen(V value) { return value; }
  MARCHKIT_INLINE static V Narrow(V value) { return value; }
};

struct BF16 {
  static constexpr size_t kSize = 2;
  using Stored = U16s;

  MARCHKIT_INLINE static F32s Widen(Stored bits) {
    return BitCast<F32s>(Convert<U32s>(bits) << 16);
  }

  // Leaves the nearest bf16, ties to even, in the high half of each lane. A NaN becomes all ones.
  MARCHKIT_INLINE static U32s Rounded(F32s x) {
    const U32s bits = BitCast<U32s>(x);
    return (bits + 0x7fff + (bits >> 16 & 1)) | BitCast<U32s>(x != x);
  }
};

// bf16 for element-wise work, where the order of the lanes does not matter. The
// even elements are widened apart from the odd ones, which takes no shuffle.
// Every NaN must come from bf16 operands or from an invalid operation.
struct BF16Pairs {
  static constexpr size_t kSize = 2;
  using Stored = BitVector<uint32_t>;
  using Floats = BitVector<float>;
  struct Wide {
    Floats even, odd;
  };

  MARCHKIT_INLINE static Wide Widen(Stored bits) {
    return {BitCast<Floats>(bits << 16), BitCast<Floats>(bits & 0xffff0000)};
  }

  // Packs first, so that one vector rounds both: up past 0x8000, and at it if the rest is odd.
  MARCHKIT_INLINE static Stored Narrow(Wide x) {
    const auto even = BitCast<Stored>(x.even), odd = BitCast<Stored>(x.odd);
    const auto kept = Blend(even >> 16, odd), dropped = Blend(even, odd << 16);
    return BitCast<Stored>(kept + (__builtin_elementwise_sub_sat(dropped, ~kept & 1) >> 15));
  }
};

// Reads `count` elements, starting at element `index` of an array.
template <typename Format>
MARCHKIT_INLINE auto LoadWide(const void* array, size_t index, size_t count) {
  const std::byte* from = static_cast<const std::byte*>(array) + index * Format::kSize;
  return Format::Widen(Load<typename Format::Stored>(from, count * Format::kSize));
}

// Applies a lane-wise function to whatever a format's Widen returns.
template <typename Function, typename V>
MARCHKIT_INLINE V Map(Function function, V a, V b) {
  return function(a, b);
}

template <typename Function>
MARCHKIT_INLINE BF16Pairs::Wide Map(Function function, BF16Pairs::Wide a, BF16Pairs::Wide b) {
  return {function(a.even, b.even), function(a.odd, b.odd)};
}

}  // namespace marchkit::kernels

#endif  // MARCHKIT_CORE_KERNELS_FORMATS_H_
