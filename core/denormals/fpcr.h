// The bit of Arm's FPCR that flushes denormals, behind the same names as in mxcsr.h.

#ifndef MARCHKIT_CORE_DENORMALS_FPCR_H_
#define MARCHKIT_CORE_DENORMALS_FPCR_H_

#include <cstdint>

namespace marchkit::internal {

// FZ covers both results and operands.
inline constexpr uint32_t kFlushBits = 1u << 24;

inline bool CanFlush() { return true; }

// The upper half is reserved.
inline uint32_t ReadControl() {
  uint64_t value = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(value));
  return static_cast<uint32_t>(value);
}

inline void WriteFlushBits(uint32_t bits) {
  const uint64_t value = (ReadControl() & ~kFlushBits) | (bits & kFlushBits);
  __asm__ volatile("msr fpcr, %0" : : "r"(value) : "memory");
}

}  // namespace marchkit::internal

#endif  // MARCHKIT_CORE_DENORMALS_FPCR_H_
