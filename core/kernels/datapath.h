// The width at which this CPU converts fastest. Zen 4 runs a 512-bit instruction as two halves,
// and a conversion then takes shuffles that a 256-bit one from memory does not.

#ifndef MARCHKIT_CORE_KERNELS_DATAPATH_H_
#define MARCHKIT_CORE_KERNELS_DATAPATH_H_

#ifdef __AVX512F__
#include <cpuid.h>
#endif

#include <atomic>

#include "core/kernels/vector.h"

namespace marchkit::kernels {

// 0 or 1 once the CPU has been asked, which takes microseconds in a virtual machine.
inline constinit std::atomic<int> half_width_datapath = -1;

#ifdef __AVX512F__
// AMD's FP256 bit. Intel has no such leaf.
inline bool HasHalfWidthDatapath() {
  if (half_width_datapath.load(std::memory_order_relaxed) < 0) {
    unsigned eax = 0, unused = 0;
    __get_cpuid(0x8000001a, &eax, &unused, &unused, &unused);
    half_width_datapath.store((eax & 4) != 0, std::memory_order_relaxed);
  }
  return half_width_datapath.load(std::memory_order_relaxed) != 0;
}
#endif

// Calls `visit` with the number of floats to convert at a time.
template <typename Visitor>
MARCHKIT_INLINE void WithConversionLanes(Visitor visit) {
#ifdef __AVX512F__
  if (HasHalfWidthDatapath()) return visit(Count<kLanes / 2>());
#endif
  visit(Count<kLanes>());
}

}  // namespace marchkit::kernels

#endif  // MARCHKIT_CORE_KERNELS_DATAPATH_H_
