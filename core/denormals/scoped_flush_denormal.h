// Flushes denormals in this thread until the end of a scope.
//
//   {
//     marchkit::ScopedFlushDenormal flush;
//     for (float& weight : weights) weight *= decay;
//   }
//
// The mode covers arithmetic whose operands are loaded, and whose results are
// stored, inside the scope. A compiler may move arithmetic on values that stay
// in registers across its ends.

#ifndef MARCHKIT_CORE_DENORMALS_SCOPED_FLUSH_DENORMAL_H_
#define MARCHKIT_CORE_DENORMALS_SCOPED_FLUSH_DENORMAL_H_

#include <cstdint>

#include "core/denormals/control.h"
#include "core/marchkit.h"

namespace marchkit {

class [[nodiscard]] ScopedFlushDenormal {
 public:
  explicit ScopedFlushDenormal(bool on = true)
      : previous_(internal::ReadControl()), ok_(marchkit_set_flush_denormal(on ? 1 : 0) != 0) {}
  ScopedFlushDenormal(const ScopedFlushDenormal&) = delete;
  ScopedFlushDenormal& operator=(const ScopedFlushDenormal&) = delete;
  ~ScopedFlushDenormal() { internal::WriteFlushBits(previous_); }

  // False where the CPU cannot flush; the mode is then unchanged.
  bool ok() const { return ok_; }

 private:
  uint32_t previous_;
  bool ok_;
};

}  // namespace marchkit

#endif  // MARCHKIT_CORE_DENORMALS_SCOPED_FLUSH_DENORMAL_H_
