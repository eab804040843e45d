// How each element type is stored and computed. A format has the size of an element,
// the vector type `Stored`, and `Widen` and `Narrow` between that and the type to compute in.

#ifndef MARCHKIT_CORE_KERNELS_FORMATS_H_
#define MARCHKIT_CORE_KERNELS_FORMATS_H_

#include "core/kernels/vector.h"

#if defined(__F16C__) || defined(__ARM_FP16_FORMAT_IEEE)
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

template <size_t kCount = kLanes>
struct BF16 {
  static constexpr size_t kSize = 2;
  using Stored = Vector<uint16_t, kCount>;
  using Wide = Vector<float, kCount>;

  MARCHKIT_INLINE static Wide Widen(Stored bits) {
    return BitCast<Wide>(Convert<Vector<uint32_t, kCount>>(bits) << 16);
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
#if defined(__AVX512BW__) && MARCHKIT_VECTOR_BYTES == 64
    // A masked byte shuffle moves one half and keeps the other. Clang would turn a shuffle that it
    // knows into VPERMT2W, three micro-ops on Skylake.
    using Halves = Vector<uint16_t>;
    const auto even = BitCast<__m512i>(x.even), odd = BitCast<__m512i>(x.odd);
    const __m512i swap = Opaque(_mm512_set4_epi32(0x0d0c0f0e, 0x09080b0a, 0x05040706, 0x01000302));
    const auto kept =
        BitCast<Halves>(_mm512_mask_shuffle_epi8(odd, 0x3333333333333333, even, swap));
    const auto dropped =
        BitCast<Halves>(_mm512_mask_shuffle_epi8(even, 0xcccccccccccccccc, odd, swap));
    return BitCast<Stored>((dropped | (kept & 1)) > 0x8000 ? kept + Opaque(Halves(1)) : kept);
#else
#ifdef __ARM_NEON
    // Each of these is one instruction.
    const auto even = BitCast<Vector<uint16_t>>(x.even), odd = BitCast<Vector<uint16_t>>(x.odd);
    const auto kept = __builtin_shufflevector(even, odd, 1, 9, 3, 11, 5, 13, 7, 15);
    const auto dropped = __builtin_shufflevector(even, odd, 0, 8, 2, 10, 4, 12, 6, 14);
#else
    const auto even = BitCast<Stored>(x.even), odd = BitCast<Stored>(x.odd);
    const auto kept = Blend(even >> 16, odd), dropped = Blend(even, odd << 16);
#endif
    return BitCast<Stored>(kept + (__builtin_elementwise_sub_sat(dropped, ~kept & 1) >> 15));
#endif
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
