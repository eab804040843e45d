// MARCHKIT_CPU, which caps what dispatch and the launcher choose.

#ifndef MARCHKIT_TOOLCHAIN_RUNTIME_CPU_CAP_H_
#define MARCHKIT_TOOLCHAIN_RUNTIME_CPU_CAP_H_

#include <stdlib.h>
#include <unistd.h>

#include "toolchain/runtime/cpu_detect.h"
#include "toolchain/runtime/cpu_models.h"

// Returns the features that MARCHKIT_CPU leaves.
static inline marchkit_features marchkit_cpu_cap(void) {
  const char* name = getenv("MARCHKIT_CPU");
  if (!name || marchkit_same_name(name, "") || marchkit_same_name(name, "native")) return ~0ull;
  const marchkit_cpu_model* model = marchkit_cpu_find(name);
  if (model) return model->features | ~MARCHKIT_EMITTED_FEATURES;

  static int warned;
  static const char warning[] =
      "marchkit: MARCHKIT_CPU names no CPU, and is ignored. Use a name such as x86-64 or "
      "haswell.\n";
  if (!__atomic_exchange_n(&warned, 1, __ATOMIC_RELAXED)) {
    (void)!write(STDERR_FILENO, warning, sizeof warning - 1);
  }
  return ~0ull;
}

#endif  // MARCHKIT_TOOLCHAIN_RUNTIME_CPU_CAP_H_
