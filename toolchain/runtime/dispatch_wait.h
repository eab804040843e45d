// Waits for another thread to run a library's initialisers, unless that thread may
// itself be waiting for this one, as when an initialiser joins a thread that calls
// the library. Nothing tells whom a thread waits for, so this goes by two signs.

#ifndef MARCHKIT_TOOLCHAIN_RUNTIME_DISPATCH_WAIT_H_
#define MARCHKIT_TOOLCHAIN_RUNTIME_DISPATCH_WAIT_H_

#include <fcntl.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <time.h>

#include "toolchain/runtime/cpu_detect.h"

// Whether a thread sleeps in futex(2), as it does to join or to await another.
static inline int marchkit_awaits_a_thread(long thread_id) {
  char path[48] = "/proc/self/task/";
  char* end = path + sizeof "/proc/self/task/" - 1;
  for (long rest = thread_id; rest > 0; rest /= 10) ++end;
  __builtin_memcpy(end, "/syscall", sizeof "/syscall");
  for (long rest = thread_id; rest > 0; rest /= 10) *--end = (char)('0' + rest % 10);

  const long file = marchkit_system_call(SYS_openat, AT_FDCWD, (long)path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  char call[4] = {0};
  marchkit_system_call(SYS_read, file, (long)call, sizeof call);
  marchkit_system_call(SYS_close, file, 0, 0);
  long number = 0;
  for (size_t i = 0; i < sizeof call && call[i] >= '0' && call[i] <= '9'; ++i) {
    number = 10 * number + call[i] - '0';
  }
  return number == SYS_futex;
}

// Returns once *ready is set, or the thread has awaited another for longer than a
// lock is usually held. The overall limit is for one that polls, or reads a pipe.
static inline void marchkit_wait_for(const size_t* ready, long thread_id) {
  enum { kMostMillisecondsAwaiting = 10, kMostMilliseconds = 2000 };
  const struct timespec millisecond = {0, 1000000};
  int awaiting = 0;
  for (int i = 0; i < kMostMilliseconds && awaiting < kMostMillisecondsAwaiting; ++i) {
    if (__atomic_load_n(ready, __ATOMIC_ACQUIRE)) return;
    marchkit_system_call(SYS_nanosleep, (long)&millisecond, 0, 0);
    awaiting = marchkit_awaits_a_thread(thread_id) ? awaiting + 1 : 0;
  }
}

#endif  // MARCHKIT_TOOLCHAIN_RUNTIME_DISPATCH_WAIT_H_
