// f16 conversions for CPUs with F16C, and for Arm.

#ifndef MARCHKIT_CORE_KERNELS_F16_HARDWARE_H_
#define MARCHKIT_CORE_KERNELS_F16_HARDWARE_H_

#include "core/kernels/vector.h"

namespace marchkit::kernels {

struct F16 {
  static constexpr size_t kSize = 2;
  using Stored = U16s;
  using Halves = Vector<_Float16, kLanes>;

  MARCHKIT_INLINE static F32s Widen(Stored bits) { return Convert<F32s>(BitCast<Halves>(bits)); }
  MARCHKIT_INLINE static Stored Narrow(F32s x) { return BitCast<Stored>(Convert<Halves>(x)); }
};

}  // namespace marchkit::kernels

#endif  // MARCHKIT_CORE_KERNELS_F16_HARDWARE_H_
