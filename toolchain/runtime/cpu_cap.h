// MARCHKIT_CPU, which caps what dispatch and the launcher choose.

#ifndef MARCHKIT_TOOLCHAIN_RUNTIME_CPU_CAP_H_
#define MARCHKIT_TOOLCHAIN_RUNTIME_CPU_CAP_H_

#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "toolchain/runtime/cpu_detect.h"
#include "toolchain/runtime/cpu_models.h"

// Shows the start of the name, with `?` for each byte that a terminal might act on.
static inline void marchkit_warn_of_unknown_cap(const char* name) {
  char shown[40];
  size_t size = 0;
  for (; name[size] && size < sizeof shown; ++size)
    shown[size] = name[size] >= ' ' && name[size] <= '~' ? name[size] : '?';
  if (name[size]) shown[size - 1] = shown[size - 2] = shown[size - 3] = '.';
  char before[] = "marchkit: MARCHKIT_CPU names no CPU of this architecture, so \"";
  char after[] = "\" is ignored. Use a name such as " MARCHKIT_CPU_EXAMPLES ".\n";
  const struct iovec parts[] = {
      {before, sizeof before - 1}, {shown, size}, {after, sizeof after - 1}};
  (void)!writev(STDERR_FILENO, parts, 3);
}

// Returns the features that MARCHKIT_CPU leaves.
static inline marchkit_features marchkit_cpu_cap(void) {
  const char* name = getenv("MARCHKIT_CPU");
  if (!name || !name[strspn(name, " \t\r\n")] || marchkit_same_name(name, "native")) return ~0ull;
  const marchkit_cpu_model* model = marchkit_cpu_find(name);
  if (model) return model->features | ~MARCHKIT_EMITTED_FEATURES;

  static int warned;
  if (!__atomic_exchange_n(&warned, 1, __ATOMIC_RELAXED)) marchkit_warn_of_unknown_cap(name);
  return ~0ull;
}

#endif  // MARCHKIT_TOOLCHAIN_RUNTIME_CPU_CAP_H_
