// A system call without libc. Include cpu_detect.h rather than this.

#ifndef MARCHKIT_TOOLCHAIN_RUNTIME_AARCH64_SYSTEM_CALL_H_
#define MARCHKIT_TOOLCHAIN_RUNTIME_AARCH64_SYSTEM_CALL_H_

// Unlike libc's wrappers, this leaves errno alone and is no cancellation point.
static inline long marchkit_system_call(long number, long first, long second, long third) {
  register long x8 __asm__("x8") = number;
  register long x0 __asm__("x0") = first;
  register long x1 __asm__("x1") = second;
  register long x2 __asm__("x2") = third;
  __asm__ volatile("svc #0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
  return x0;
}

#endif  // MARCHKIT_TOOLCHAIN_RUNTIME_AARCH64_SYSTEM_CALL_H_
