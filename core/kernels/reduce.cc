#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/kernels/formats.h"
#include "core/kernels/kernels.h"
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

// Folds kCount vectors, each of `bytes` bytes, that start at `offset` in each input.
template <typename Format, marchkit_op kOp, size_t kCount>
MARCHKIT_INLINE void Fold(std::byte* out, const void* const* inputs, size_t input_count,
                          size_t offset, size_t bytes = sizeof(typename Format::Stored)) {
  const auto load = [&](size_t input, size_t vector) MARCHKIT_INLINE_LAMBDA {
    const auto* from = static_cast<const std::byte*>(inputs[input]) + offset + vector * bytes;
    return Format::Widen(Load<typename Format::Stored>(from, bytes));
  };
  decltype(load(0, 0)) totals[kCount];
#pragma unroll
  for (size_t i = 0; i < kCount; ++i) totals[i] = load(0, i);
  for (size_t input = 1; input < input_count; ++input) {
#pragma unroll
    for (size_t i = 0; i < kCount; ++i) totals[i] = Map(Combine<kOp>(), totals[i], load(input, i));
  }
#pragma unroll
  for (size_t i = 0; i < kCount; ++i) {
    Store(out + offset + i * bytes, Format::Narrow(totals[i]), bytes);
  }
}

template <typename Format, marchkit_op kOp>
void Reduce(std::byte* out, const void* const* inputs, size_t input_count, size_t bytes) {
  constexpr size_t kStep = sizeof(typename Format::Stored);
  constexpr size_t kUnroll = 4;
  size_t offset = 0;
  if (input_count == 2) {
    // The usual case. With a copy of the pointers they stay in registers.
    const void* const pair[] = {inputs[0], inputs[1]};
    for (; bytes - offset >= kUnroll * kStep; offset += kUnroll * kStep) {
      Fold<Format, kOp, kUnroll>(out, pair, 2, offset);
    }
  }
  for (; bytes - offset >= kUnroll * kStep; offset += kUnroll * kStep) {
    Fold<Format, kOp, kUnroll>(out, inputs, input_count, offset);
  }
  for (; bytes - offset >= kStep; offset += kStep) {
    Fold<Format, kOp, 1>(out, inputs, input_count, offset);
  }
  if (offset < bytes) Fold<Format, kOp, 1>(out, inputs, input_count, offset, bytes - offset);
}

template <marchkit_op kOp>
void ReduceType(marchkit_type type, std::byte* out, const void* const* inputs, size_t count,
                size_t n) {
  // Unsigned arithmetic wraps, and gives the bits that signed arithmetic should.
  constexpr bool kCompares = kOp == MARCHKIT_MIN || kOp == MARCHKIT_MAX;
  using I8 = Plain<Vector<std::conditional_t<kCompares, int8_t, uint8_t>>>;
  using I32 = Plain<Vector<std::conditional_t<kCompares, int32_t, uint32_t>>>;
  using I64 = Plain<Vector<std::conditional_t<kCompares, int64_t, uint64_t>>>;
  switch (type) {
    case MARCHKIT_F16:
      return Reduce<F16, kOp>(out, inputs, count, 2 * n);
    case MARCHKIT_BF16:
      return Reduce<BF16Pairs, kOp>(out, inputs, count, 2 * n);
    case MARCHKIT_F32:
      return Reduce<Plain<F32s>, kOp>(out, inputs, count, 4 * n);
    case MARCHKIT_F64:
      return Reduce<Plain<Vector<double>>, kOp>(out, inputs, count, 8 * n);
    case MARCHKIT_I8:
      return Reduce<I8, kOp>(out, inputs, count, n);
    case MARCHKIT_U8:
      return Reduce<Plain<Vector<uint8_t>>, kOp>(out, inputs, count, n);
    case MARCHKIT_I32:
      return Reduce<I32, kOp>(out, inputs, count, 4 * n);
    case MARCHKIT_I64:
      return Reduce<I64, kOp>(out, inputs, count, 8 * n);
  }
}

}  // namespace
}  // namespace marchkit::kernels

void marchkit_reduce_kernel(marchkit_op op, marchkit_type type, void* out,
                            const void* const* inputs, size_t input_count, size_t n) {
  using marchkit::kernels::ReduceType;
  auto* to = static_cast<std::byte*>(out);
  switch (op) {
    case MARCHKIT_SUM:
      return ReduceType<MARCHKIT_SUM>(type, to, inputs, input_count, n);
    case MARCHKIT_PRODUCT:
      return ReduceType<MARCHKIT_PRODUCT>(type, to, inputs, input_count, n);
    case MARCHKIT_MIN:
      return ReduceType<MARCHKIT_MIN>(type, to, inputs, input_count, n);
    case MARCHKIT_MAX:
      return ReduceType<MARCHKIT_MAX>(type, to, inputs, input_count, n);
  }
}
