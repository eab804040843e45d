#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/kernels/formats.h"
#include "core/kernels/kernels.h"
#include "core/kernels/vector.h"
#include "core/marchkit.h"

namespace marchkit::kernels {
namespace {

using F32 = Plain<F32s>;

// Every conversion goes through f32.
struct F64 {
  using Stored = F64s;
  MARCHKIT_INLINE static F32s Widen(Stored x) { return Convert<F32s>(x); }
  MARCHKIT_INLINE static Stored Narrow(F32s x) { return Convert<Stored>(x); }
};

// Rounds to the neighbour whose last bit is set, unless the value is exact. That
// keeps enough of it for a second rounding, to 16 bits, to be correct.
MARCHKIT_INLINE F32s RoundToOdd(F64s x) {
  const F32s nearest = Convert<F32s>(x);
  const F64s back = Convert<F64s>(nearest);
  const I32s too_large =
      Convert<I32s>(__builtin_elementwise_abs(back) > __builtin_elementwise_abs(x));
  const I32s inexact = Convert<I32s>(back != x);
  return BitCast<F32s>((BitCast<I32s>(nearest) + too_large) | (inexact & 1));
}

template <typename To, typename From>
void ConvertAll(std::byte* out, const std::byte* in, size_t n) {
  constexpr size_t kOutSize = sizeof(typename To::Stored) / kLanes;
  constexpr size_t kInSize = sizeof(typename From::Stored) / kLanes;
  const auto step = [&](size_t index, size_t count) MARCHKIT_INLINE_LAMBDA {
    const auto stored = Load<typename From::Stored>(in + index * kInSize, count * kInSize);
    F32s value;
    if constexpr (std::is_same_v<From, F64> && kOutSize == 2) {
      value = RoundToOdd(stored);
    } else {
      value = From::Widen(stored);
    }
    Store(out + index * kOutSize, To::Narrow(value), count * kOutSize);
  };
  const size_t whole = n - n % kLanes;
#pragma unroll 4
  for (size_t index = 0; index < whole; index += kLanes) step(index, kLanes);
  if (whole < n) step(whole, n - whole);
}

// Calls `visit` with the format of a floating type.
template <typename Visitor>
void WithFormat(marchkit_type type, Visitor visit) {
  switch (type) {
    case MARCHKIT_F16:
      return visit(F16());
    case MARCHKIT_BF16:
      return visit(BF16());
    case MARCHKIT_F32:
      return visit(F32());
    default:
      return visit(F64());
  }
}

}  // namespace
}  // namespace marchkit::kernels

void marchkit_convert_kernel(marchkit_type to, void* out, marchkit_type from, const void* in,
                             size_t n) {
  using marchkit::kernels::WithFormat;
  WithFormat(to, [&]<typename To>(To) {
    WithFormat(from, [&]<typename From>(From) {
      if constexpr (!std::is_same_v<To, From>) {
        marchkit::kernels::ConvertAll<To, From>(static_cast<std::byte*>(out),
                                                static_cast<const std::byte*>(in), n);
      }
    });
  });
}
