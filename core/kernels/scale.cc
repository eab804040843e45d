#include <cstddef>
#include <cstdint>
#include <limits>

#include "core/kernels/formats.h"
#include "core/kernels/kernels.h"
#include "core/kernels/scale_integers.h"
#include "core/kernels/vector.h"
#include "core/marchkit.h"

namespace marchkit::kernels {
namespace {

// Stores function(a, b) for each pair of elements.
template <typename Format, typename Function>
MARCHKIT_INLINE void Transform(void* out, const void* a, const void* b, size_t bytes,
                               Function function) {
  using Stored = typename Format::Stored;
  const auto step = [&](size_t offset, size_t size) MARCHKIT_INLINE_LAMBDA {
    const auto x = Format::Widen(Load<Stored>(static_cast<const std::byte*>(a) + offset, size));
    const auto y = Format::Widen(Load<Stored>(static_cast<const std::byte*>(b) + offset, size));
    Store(static_cast<std::byte*>(out) + offset, Format::Narrow(Map(function, x, y)), size);
  };
  const size_t whole = bytes - bytes % sizeof(Stored);
#pragma unroll 4
  for (size_t offset = 0; offset < whole; offset += sizeof(Stored)) step(offset, sizeof(Stored));
  if (whole < bytes) step(whole, bytes - whole);
}

// Calls `visit` with a floating type's format, the type that it is computed in, and its size.
template <typename Visitor>
void WithFormat(marchkit_type type, Visitor visit) {
  switch (type) {
    case MARCHKIT_F16:
      return visit(F16(), float(), 2);
    case MARCHKIT_BF16:
      return visit(BF16Pairs(), float(), 2);
    case MARCHKIT_F32:
      return visit(Plain<F32s>(), float(), 4);
    default:
      return visit(Plain<Vector<double>>(), double(), 8);
  }
}

// BF16Pairs cannot take a NaN with a payload.
template <typename T>
T Rounded(double factor) {
  return factor != factor ? std::numeric_limits<T>::quiet_NaN() : static_cast<T>(factor);
}

}  // namespace
}  // namespace marchkit::kernels

void marchkit_scale_kernel(marchkit_type type, void* out, const void* in, double factor, size_t n) {
  namespace kernels = marchkit::kernels;
  auto* to = static_cast<std::byte*>(out);
  const auto* from = static_cast<const std::byte*>(in);
  switch (type) {
    case MARCHKIT_I8:
      return kernels::ScaleIntegers<int8_t>(to, from, factor, n);
    case MARCHKIT_U8:
      return kernels::ScaleIntegers<uint8_t>(to, from, factor, n);
    case MARCHKIT_I32:
      return kernels::ScaleIntegers<int32_t>(to, from, factor, n);
    case MARCHKIT_I64:
      return kernels::ScaleExactly<int64_t>(to, from, factor, n);
    default:
      return kernels::WithFormat(type, [=]<typename Format, typename T>(Format, T, size_t size) {
        kernels::Transform<Format>(
            out, in, in, n * size,
            [f = kernels::Rounded<T>(factor)](auto x, auto) { return x * f; });
      });
  }
}

void marchkit_scaled_add_kernel(marchkit_type type, void* out, double a_factor, const void* a,
                                double b_factor, const void* b, size_t n) {
  namespace kernels = marchkit::kernels;
  kernels::WithFormat(type, [=]<typename Format, typename T>(Format, T, size_t size) {
    const T f = kernels::Rounded<T>(a_factor);
    const T g = kernels::Rounded<T>(b_factor);
    kernels::Transform<Format>(out, a, b, n * size, [=](auto x, auto y) { return x * f + y * g; });
  });
}
