// f16 conversions for CPUs with F16C, and for Arm.

#ifndef MARCHKIT_CORE_KERNELS_F16_HARDWARE_H_
#define MARCHKIT_CORE_KERNELS_F16_HARDWARE_H_

#include "core/kernels/vector.h"

namespace marchkit::kernels {

template <size_t kCount = kLanes>
struct F16 {
  static constexpr size_t kSize = 2;
  using Stored = Vector<uint16_t, kCount>;
  using Halves = Vector<_Float16, kCount>;
  using Wide = Vector<float, kCount>;

  MARCHKIT_INLINE static Wide Widen(Stored bits) { return Convert<Wide>(BitCast<Halves>(bits)); }

  // Zen takes up to twice as long when the conversion does its own store.
  MARCHKIT_INLINE static Stored Narrow(Wide x) {
    return Opaque(BitCast<Stored>(Convert<Halves>(x)));
  }
};

}  // namespace marchkit::kernels

#endif  // MARCHKIT_CORE_KERNELS_F16_HARDWARE_H_
