#include <cstddef>
#include <cstdint>
#include <limits>

#include "core/kernels/datapath.h"
#include "core/kernels/elementwise.h"
#include "core/kernels/formats.h"
#include "core/kernels/kernels.h"
#include "core/kernels/scalable.h"
#include "core/kernels/scale_integers.h"
#include "core/kernels/vector.h"
#include "core/marchkit.h"

namespace marchkit::kernels {
namespace {

// Stores function(a, b) for each pair of elements.
template <typename Format, typename Function>
MARCHKIT_INLINE void Transform(void* out, const void* a, const void* b, size_t n,
                               Function function) {
  constexpr size_t kStep = sizeof(typename Format::Stored) / Format::kSize;
  const void* const inputs[] = {a, b};
  ForEachVector<kStep>(out, Inputs<Format::kSize>{inputs}, n,
                       [=](size_t index, size_t count) MARCHKIT_INLINE_LAMBDA {
                         return Format::Narrow(Map(function, LoadWide<Format>(a, index, count),
                                                   LoadWide<Format>(b, index, count)));
                       });
}

// Calls `visit` with a floating type's format, and the type that it is computed in.
template <typename Visitor>
void WithFormat(marchkit_type type, Visitor visit) {
  switch (type) {
    case MARCHKIT_F16:
      return WithConversionLanes([&](auto lanes) { visit(F16<lanes>(), float()); });
    case MARCHKIT_BF16:
      return visit(BF16Pairs(), float());
    case MARCHKIT_F32:
      return visit(Plain<F32s>(), float());
    default:
      return visit(Plain<Vector<double>>(), double());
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
#if MARCHKIT_SCALABLE
  if (marchkit::kernels::scalable::Scale(type, out, in, factor, n)) return;
#endif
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
      return kernels::WithFormat(type, [=]<typename Format, typename T>(Format, T) {
        kernels::Transform<Format>(
            out, in, in, n, [f = kernels::Rounded<T>(factor)](auto x, auto) { return x * f; });
      });
  }
}

void marchkit_scaled_add_kernel(marchkit_type type, void* out, double a_factor, const void* a,
                                double b_factor, const void* b, size_t n) {
#if MARCHKIT_SCALABLE
  if (marchkit::kernels::scalable::ScaledAdd(type, out, a_factor, a, b_factor, b, n)) return;
#endif
  namespace kernels = marchkit::kernels;
  kernels::WithFormat(type, [=]<typename Format, typename T>(Format, T) {
    const T f = kernels::Rounded<T>(a_factor);
    const T g = kernels::Rounded<T>(b_factor);
    kernels::Transform<Format>(out, a, b, n, [=](auto x, auto y) { return x * f + y * g; });
  });
}
