#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/kernels/datapath.h"
#include "core/kernels/elementwise.h"
#include "core/kernels/formats.h"
#include "core/kernels/kernels.h"
#include "core/kernels/scalable.h"
#include "core/kernels/vector.h"
#include "core/marchkit.h"

namespace marchkit::kernels {
namespace {

template <marchkit_op kOp>
struct Combine {
  template <typename V>
  MARCHKIT_INLINE V operator()(V a, V b) const {
    if constexpr (kOp == MARCHKIT_SUM) {
      return a + b;
    } else if constexpr (kOp == MARCHKIT_PRODUCT) {
      return a * b;
    } else if constexpr (std::is_integral_v<LaneOf<V>>) {
      return kOp == MARCHKIT_MIN ? Lesser(a, b) : Greater(a, b);
    } else if constexpr (kHasMinimum) {
      return kOp == MARCHKIT_MIN ? __builtin_elementwise_minimum(a, b)
                                 : __builtin_elementwise_maximum(a, b);
    } else if constexpr (kOp == MARCHKIT_MIN) {
      // The two orders differ only for zeros and NaNs. Joining their bits keeps
      // the sign of -0, and keeps a NaN a NaN.
      return BitCast<V>(BitCast<MaskOf<V>>(Lesser(a, b)) | BitCast<MaskOf<V>>(Lesser(b, a)));
    } else {
      // Likewise, but the sign bit is kept only where both have it.
      const auto first = BitCast<MaskOf<V>>(Greater(a, b));
      const auto second = BitCast<MaskOf<V>>(Greater(b, a));
      return BitCast<V>(first ^ ((first ^ second) & (second ^ BitCast<MaskOf<V>>(V(-0.0f)))));
    }
  }
};

// The same sum, as a * 1 + b. Zen adds in the pipes that convert, but fuses in others.
struct FusedSum {
  template <typename V>
  MARCHKIT_INLINE V operator()(V a, V b) const {
    return __builtin_elementwise_fma(a, Opaque(V(1)), b);
  }
};

// f16 or bf16 as integers in the same order, which compare with no conversion.
// The NaNs of both signs are turned to the end that `kOp` picks.
template <marchkit_op kOp, uint16_t kInfinity>
struct Ordered {
  static constexpr size_t kSize = 2;
  using Stored = BitVector<uint16_t>;
  using Wide = BitVector<int16_t>;
  static constexpr uint16_t kTurn = (kOp == MARCHKIT_MIN ? 1 : -1) * (0x7fff - kInfinity) & 0xffff;

  // Reverses the order of the negative values.
  MARCHKIT_INLINE static Stored Flip(Stored x) {
    return x ^ BitCast<Stored>(BitCast<Wide>(x) >> 15) >> 1;
  }
  MARCHKIT_INLINE static Wide Widen(Stored bits) { return BitCast<Wide>(Flip(bits) + kTurn); }
  MARCHKIT_INLINE static Stored Narrow(Wide x) { return Flip(BitCast<Stored>(x) - kTurn); }
};

template <typename Format, typename Op, size_t kUnroll>
MARCHKIT_INLINE void Fold(void* out, const void* const* inputs, size_t input_count, size_t n) {
  using Stored = typename Format::Stored;
  constexpr size_t kStep = sizeof(Stored) / Format::kSize;
  const auto compute = [=](auto many, size_t index, size_t count) MARCHKIT_INLINE_LAMBDA {
    const auto load = [&](size_t input, size_t i) MARCHKIT_INLINE_LAMBDA {
      return LoadWide<Format>(inputs[input], index + i * kStep, count);
    };
    decltype(load(0, 0)) totals[many];
#pragma unroll
    for (size_t i = 0; i < many; ++i) totals[i] = load(0, i);
#pragma nounroll
    for (size_t input = 1; input < input_count; ++input) {
      // All inputs share these loads, so the CPU sees no stride in them.
      if constexpr (many == 8 && kStep == 16 && std::is_same_v<Format, F16<>>)
        Prefetch<many * sizeof(Stored)>(inputs[input], index * Format::kSize + 512);
#pragma unroll
      for (size_t i = 0; i < many; ++i) totals[i] = Map(Op(), totals[i], load(input, i));
    }
    std::array<Stored, many> vectors;
#pragma unroll
    for (size_t i = 0; i < many; ++i) vectors[i] = Format::Narrow(totals[i]);
    return vectors;
  };
  ForEachGroup<kStep, kUnroll>(out, Inputs<Format::kSize>{{inputs, input_count}}, n, compute);
}

// The usual case. By itself it needs no stack, whose lines would push others out of a full cache.
template <typename Format, typename Op>
[[gnu::noinline]] void ReducePair(void* out, const void* a, const void* b, size_t n) {
  // With so little work on a line, Intel's cache does best when given one at a time.
  constexpr bool kLight = sizeof(typename Format::Stored) == kLineBytes && Format::kSize >= 4;
  const void* const pair[] = {a, b};
  Fold<Format, Op, kLight ? 1 : 4>(out, pair, 2, n);
}

template <typename Format, typename Op>
[[gnu::noinline]] void ReduceMany(void* out, const void* const* inputs, size_t count, size_t n) {
  // Eight registers of totals hide the time that each step takes.
  Fold<Format, Op, std::is_same_v<Format, BF16Pairs> ? 4 : 8>(out, inputs, count, n);
}

template <typename Format, typename Op>
MARCHKIT_INLINE void Reduce(void* out, const void* const* inputs, size_t count, size_t n) {
  if (count == 2) return ReducePair<Format, Op>(out, inputs[0], inputs[1], n);
  ReduceMany<Format, Op>(out, inputs, count, n);
}

template <marchkit_op kOp>
void ReduceType(marchkit_type type, void* out, const void* const* inputs, size_t count, size_t n) {
  constexpr bool kCompares = kOp == MARCHKIT_MIN || kOp == MARCHKIT_MAX;
  using Op = Combine<kOp>;
  using Halves = Plain<Vector<_Float16>>;
  using Brain = std::conditional_t<kCompares, Ordered<kOp, 0x7f80>, BF16Pairs>;
  // Unsigned arithmetic wraps, and gives the bits that signed arithmetic should.
  using I8 = Plain<Vector<std::conditional_t<kCompares, int8_t, uint8_t>>>;
  using I32 = Plain<Vector<std::conditional_t<kCompares, int32_t, uint32_t>>>;
  using I64 = Plain<Vector<std::conditional_t<kCompares, int64_t, uint64_t>>>;
  switch (type) {
    case MARCHKIT_F16:
      if constexpr (kCompares) {
        return Reduce<std::conditional_t<kComputesInF16, Halves, Ordered<kOp, 0x7c00>>, Op>(
            out, inputs, count, n);
      } else {
        // An f32 has room enough that rounding one operation to it first changes nothing.
        if constexpr (kComputesInF16) {
          if (count == 2) return ReducePair<Halves, Op>(out, inputs[0], inputs[1], n);
        }
        return WithConversionLanes([&](auto lanes) {
          constexpr bool kFuses = kOp == MARCHKIT_SUM && lanes < kLanes;
          Reduce<F16<lanes>, std::conditional_t<kFuses, FusedSum, Op>>(out, inputs, count, n);
        });
      }
    case MARCHKIT_BF16:
      return Reduce<Brain, Op>(out, inputs, count, n);
    case MARCHKIT_F32:
      return Reduce<Plain<F32s>, Op>(out, inputs, count, n);
    case MARCHKIT_F64:
      return Reduce<Plain<Vector<double>>, Op>(out, inputs, count, n);
    case MARCHKIT_I8:
      return Reduce<I8, Op>(out, inputs, count, n);
    case MARCHKIT_U8:
      return Reduce<Plain<Vector<uint8_t>>, Op>(out, inputs, count, n);
    case MARCHKIT_I32:
      return Reduce<I32, Op>(out, inputs, count, n);
    case MARCHKIT_I64:
      return Reduce<I64, Op>(out, inputs, count, n);
  }
}

}  // namespace
}  // namespace marchkit::kernels

void marchkit_reduce_kernel(marchkit_op op, marchkit_type type, void* out,
                            const void* const* inputs, size_t input_count, size_t n) {
#if MARCHKIT_SCALABLE
  if (marchkit::kernels::scalable::Reduce(op, type, out, inputs, input_count, n)) return;
#endif
  using marchkit::kernels::ReduceType;
  switch (op) {
    case MARCHKIT_SUM:
      return ReduceType<MARCHKIT_SUM>(type, out, inputs, input_count, n);
    case MARCHKIT_PRODUCT:
      return ReduceType<MARCHKIT_PRODUCT>(type, out, inputs, input_count, n);
    case MARCHKIT_MIN:
      return ReduceType<MARCHKIT_MIN>(type, out, inputs, input_count, n);
    case MARCHKIT_MAX:
      return ReduceType<MARCHKIT_MAX>(type, out, inputs, input_count, n);
  }
}
