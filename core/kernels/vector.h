// The vector layer: Clang's vector types at the width of the variant, and the
// few operations that they lack.

#ifndef MARCHKIT_CORE_KERNELS_VECTOR_H_
#define MARCHKIT_CORE_KERNELS_VECTOR_H_

#ifdef __AVX512BW__
#include <immintrin.h>
#endif

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#define MARCHKIT_INLINE [[gnu::always_inline]] inline
#define MARCHKIT_INLINE_LAMBDA __attribute__((always_inline))

// No vector crosses a call that is not inlined, so their ABI does not matter.
#pragma clang diagnostic ignored "-Wpsabi"

namespace marchkit::kernels {

inline constexpr size_t kVectorBytes = MARCHKIT_VECTOR_BYTES;
inline constexpr size_t kLanes = kVectorBytes / sizeof(float);
inline constexpr size_t kLineBytes = 64;

#ifdef __AVX512F__
inline constexpr size_t kRegisterBytes = 64;
#else
inline constexpr size_t kRegisterBytes = 32;
#endif

// AVX has wide registers, but no wide integer instructions until AVX2.
#if defined(__AVX__) && !defined(__AVX2__)
inline constexpr size_t kIntegerBytes = 16;
#else
inline constexpr size_t kIntegerBytes = kVectorBytes;
#endif

// Whether one instruction gives IEEE 754's minimum or maximum.
#ifdef __ARM_NEON
inline constexpr bool kHasMinimum = true;
#else
inline constexpr bool kHasMinimum = false;
#endif

// Whether the CPU computes in f16, and need not convert.
#ifdef __ARM_FEATURE_FP16_VECTOR_ARITHMETIC
inline constexpr bool kComputesInF16 = true;
#else
inline constexpr bool kComputesInF16 = false;
#endif

template <size_t kValue>
using Count = std::integral_constant<size_t, kValue>;

template <typename T, size_t kCount = kVectorBytes / sizeof(T)>
using Vector __attribute__((ext_vector_type(kCount))) = T;

// For work that is mostly on bits.
template <typename T>
using BitVector = Vector<T, kIntegerBytes / sizeof(T)>;

using F32s = Vector<float>;
using I32s = Vector<int32_t>;
using U32s = Vector<uint32_t>;
using F64s = Vector<double, kLanes>;

template <typename To, typename From>
MARCHKIT_INLINE To BitCast(From value) {
  return __builtin_bit_cast(To, value);
}

template <typename To, typename From>
MARCHKIT_INLINE To Convert(From value) {
  return __builtin_convertvector(value, To);
}

// Keeps a value in a register, and the compiler from merging what makes it with what uses it.
template <typename V>
MARCHKIT_INLINE V Opaque(V value) {
#ifdef __AVX__
  if constexpr (sizeof(V) <= kRegisterBytes) asm("" : "+v"(value));
#endif
  return value;
}

// Reads `bytes` bytes at any alignment. The rest of the vector is zero.
template <typename V>
MARCHKIT_INLINE V Load(const std::byte* from, size_t bytes = sizeof(V)) {
  V value = {};
#ifdef __AVX512BW__
  if constexpr (sizeof(V) <= kRegisterBytes) {
    if (bytes < sizeof(V)) {
      const __m512i whole = _mm512_maskz_loadu_epi8((uint64_t{1} << bytes) - 1, from);
      __builtin_memcpy(&value, &whole, sizeof(V));
      return value;
    }
  }
#endif
  __builtin_memcpy(&value, from, bytes);
  return value;
}

template <typename V>
MARCHKIT_INLINE void Store(std::byte* to, V value, size_t bytes = sizeof(V)) {
#ifdef __AVX512BW__
  if constexpr (sizeof(V) <= kRegisterBytes) {
    if (bytes < sizeof(V)) {
      __m512i whole = {};
      __builtin_memcpy(&whole, &value, sizeof(V));
      return _mm512_mask_storeu_epi8(to, (uint64_t{1} << bytes) - 1, whole);
    }
  }
#endif
  __builtin_memcpy(to, &value, bytes);
}

// Asks for kBytes that a loop will reach soon. This never faults.
template <size_t kBytes>
MARCHKIT_INLINE void Prefetch(const void* array, size_t offset) {
#pragma unroll
  for (size_t line = 0; line < kBytes; line += kLineBytes)
    __builtin_prefetch(static_cast<const std::byte*>(array) + offset + line);
}

// Returns the high halves of the lanes of `first`, and then those of `second`.
MARCHKIT_INLINE Vector<uint16_t> HighHalves(U32s first, U32s second) {
  return [&]<size_t... kLane>(std::index_sequence<kLane...>) MARCHKIT_INLINE_LAMBDA {
    return __builtin_shufflevector(BitCast<Vector<uint16_t>>(first),
                                   BitCast<Vector<uint16_t>>(second), 2 * kLane + 1 ...);
  }(std::make_index_sequence<2 * kLanes>());
}

// Takes the low half of each lane from `low`, and the high half from `high`.
MARCHKIT_INLINE BitVector<uint16_t> Blend(BitVector<uint32_t> low, BitVector<uint32_t> high) {
  return BitCast<BitVector<uint16_t>>(high ^ ((low ^ high) & 0xffff));
}

// These give `b` when either is NaN, as the CPU's instructions do.
template <typename V>
MARCHKIT_INLINE V Lesser(V a, V b) {
  return a < b ? a : b;
}

template <typename V>
MARCHKIT_INLINE V Greater(V a, V b) {
  return a > b ? a : b;
}

// The integer vector that a comparison of V gives.
template <typename V>
using MaskOf = decltype(V{} < V{});

template <typename V>
using LaneOf = std::remove_cvref_t<decltype(V{}[0])>;

}  // namespace marchkit::kernels

#endif  // MARCHKIT_CORE_KERNELS_VECTOR_H_
