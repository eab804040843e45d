#include <cstddef>

#include "core/kernels/datapath.h"
#include "core/kernels/f16_shifted.h"
#include "core/kernels/formats.h"
#include "core/kernels/kernels.h"
#include "core/kernels/partial_sums.h"
#include "core/kernels/vector.h"
#include "core/marchkit.h"

namespace marchkit::kernels {
namespace {

template <size_t kCount, size_t kSize, auto kAddAll, bool kShifts = false>
void DotNorms(const std::byte* a, const std::byte* b, size_t n, double out[3]) {
  Sums<kCount> sums = {};
  const size_t whole = n - n % kPartialSums;
  bool started = false;
  if constexpr (kShifts) started = F16Shifted<kCount>::Start(sums, a, b, whole);
  if (!started) kAddAll(sums, a, b, whole);
  if (whole < n) {
    std::byte last_a[kPartialSums * kSize] = {}, last_b[kPartialSums * kSize] = {};
    __builtin_memcpy(last_a, a + whole * kSize, (n - whole) * kSize);
    __builtin_memcpy(last_b, b + whole * kSize, (n - whole) * kSize);
    kAddAll(sums, last_a, last_b, kPartialSums);
  }
  out[0] = sums.Total(sums.ab);
  out[1] = sums.Total(sums.aa);
  out[2] = sums.Total(sums.bb);
}

template <size_t kCount>
void DotNormsOfType(marchkit_type type, const std::byte* a, const std::byte* b, size_t n,
                    double out[3]) {
  constexpr bool kShifts = kCount == kPartialSums;
  switch (type) {
    case MARCHKIT_F16:
      return DotNorms<kCount, 2, AddAll16Bit<F16<kCount>, kCount>, kShifts>(a, b, n, out);
    case MARCHKIT_BF16:
      return DotNorms<kCount, 2, AddAll16Bit<BF16<kCount>, kCount>>(a, b, n, out);
    case MARCHKIT_F32:
      return DotNorms<kCount, 4, AddAll<float, kCount>>(a, b, n, out);
    default:
      return DotNorms<kLanes, 8, AddAll<double, kLanes>>(a, b, n, out);
  }
}

}  // namespace
}  // namespace marchkit::kernels

void marchkit_dot_norms_kernel(marchkit_type type, const void* a, const void* b, size_t n,
                               double out[3]) {
  namespace kernels = marchkit::kernels;
  kernels::WithConversionLanes([=](auto lanes) {
    kernels::DotNormsOfType<lanes>(type, static_cast<const std::byte*>(a),
                                   static_cast<const std::byte*>(b), n, out);
  });
}
