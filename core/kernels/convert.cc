#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/kernels/elementwise.h"
#include "core/kernels/formats.h"
#include "core/kernels/kernels.h"
#include "core/kernels/scalable.h"
#include "core/kernels/vector.h"
#include "core/marchkit.h"

namespace marchkit::kernels {
namespace {

using F32 = Plain<F32s>;

// Every conversion goes through f32.
struct F64 {
  static constexpr size_t kSize = 8;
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
void ConvertAll(void* out, const void* in, size_t n) {
  const auto load = [=](size_t index, size_t count) MARCHKIT_INLINE_LAMBDA {
    if constexpr (std::is_same_v<From, F64> && To::kSize == 2) {
      return RoundToOdd(LoadWide<Plain<F64s>>(in, index, count));
    } else {
      return LoadWide<From>(in, index, count);
    }
  };
  const Inputs<From::kSize> inputs = {{&in, 1}};
  if constexpr (std::is_same_v<To, BF16<>>) {
    // Two vectors at a time, since they pack into one.
    ForEachVector<2 * kLanes>(
        out, inputs, n, [=](size_t index, size_t count) MARCHKIT_INLINE_LAMBDA {
          const U32s low = To::Rounded(load(index, std::min(count, kLanes)));
          const U32s high =
              count > kLanes ? To::Rounded(load(index + kLanes, count - kLanes)) : U32s(0);
          return HighHalves(low, high);
        });
#ifdef __ARM_NEON
  } else if constexpr (std::is_same_v<To, F16<>> && std::is_same_v<From, F32>) {
    // A second conversion fills the upper half of the first one's vector, which saves a store.
    constexpr size_t kBoth = 2 * kLanes;
    ForEachVector<kBoth>(out, inputs, n, [=](size_t index, size_t count) MARCHKIT_INLINE_LAMBDA {
      return F16<kBoth>::Narrow(LoadWide<Plain<Vector<float, kBoth>>>(in, index, count));
    });
#endif
  } else {
    ForEachVector<kLanes>(out, inputs, n, [=](size_t index, size_t count) MARCHKIT_INLINE_LAMBDA {
      return To::Narrow(load(index, count));
    });
  }
}

// Calls `visit` with the format of a floating type.
template <typename Visitor>
void WithFormat(marchkit_type type, Visitor visit) {
  switch (type) {
    case MARCHKIT_F16:
      return visit(F16<>());
    case MARCHKIT_BF16:
      return visit(BF16<>());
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
#if MARCHKIT_SCALABLE
  if (marchkit::kernels::scalable::Convert(to, out, from, in, n)) return;
#endif
  using marchkit::kernels::WithFormat;
  WithFormat(to, [&]<typename To>(To) {
    WithFormat(from, [&]<typename From>(From) {
      if constexpr (!std::is_same_v<To, From>) {
        marchkit::kernels::ConvertAll<To, From>(out, in, n);
      }
    });
  });
}
