#include <cstdint>

#include "core/denormals/mxcsr.h"
#include "core/marchkit.h"

namespace {

using marchkit::internal::kFlushBits;

uint32_t MxcsrMask() {
  struct alignas(16) {
    uint8_t before[28];
    uint32_t mxcsr_mask;
    uint8_t after[480];
  } area = {};
  __asm__ volatile("fxsave %0" : "+m"(area));
  return area.mxcsr_mask;
}

}  // namespace

int marchkit_set_flush_denormal(int on) {
  if (!marchkit::internal::CanFlush(MxcsrMask())) return 0;
  marchkit::internal::WriteFlushBits(on != 0 ? kFlushBits : 0);
  return 1;
}

int marchkit_get_flush_denormal() {
  return (marchkit::internal::ReadMxcsr() & kFlushBits) == kFlushBits ? 1 : 0;
}
