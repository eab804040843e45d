#include "core/denormals/control.h"
#include "core/marchkit.h"

using marchkit::internal::kFlushBits;

int marchkit_set_flush_denormal(int on) {
  if (!marchkit::internal::CanFlush()) return 0;
  marchkit::internal::WriteFlushBits(on != 0 ? kFlushBits : 0);
  return 1;
}

int marchkit_get_flush_denormal() {
  return (marchkit::internal::ReadControl() & kFlushBits) == kFlushBits ? 1 : 0;
}
