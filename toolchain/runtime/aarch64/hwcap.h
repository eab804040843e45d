// The detector for 64-bit Arm. It asks the kernel, which reports only what programs may use.
// Include cpu_detect.h rather than this.

#ifndef MARCHKIT_TOOLCHAIN_RUNTIME_AARCH64_HWCAP_H_
#define MARCHKIT_TOOLCHAIN_RUNTIME_AARCH64_HWCAP_H_

#include <stdint.h>
#include <sys/auxv.h>

#include "toolchain/runtime/cpu_features.h"

#define MARCHKIT_CPU_EXAMPLES "armv8-a or neoverse-n1"

enum { MARCHKIT_WORD_HWCAP, MARCHKIT_WORD_HWCAP2, MARCHKIT_WORD_COUNT };

typedef struct {
  uint64_t words[MARCHKIT_WORD_COUNT];
} marchkit_cpu_registers;

// A library may be linked without libc, and with -z defs. Its guard can then tell nothing.
#ifdef MARCHKIT_GUARD_LIBRARY
#pragma weak getauxval
#endif

static inline marchkit_cpu_registers marchkit_this_cpu(void) {
  marchkit_cpu_registers registers = {{~0ull, ~0ull}};
#ifdef MARCHKIT_GUARD_LIBRARY
  if (!getauxval) return registers;
#endif
  registers.words[MARCHKIT_WORD_HWCAP] = getauxval(AT_HWCAP);
  registers.words[MARCHKIT_WORD_HWCAP2] = getauxval(AT_HWCAP2);
  return registers;
}

// Finds out which of `wanted` a CPU has.
static inline marchkit_cpu marchkit_cpu_detect(marchkit_cpu_registers registers,
                                               marchkit_features wanted) {
#define MARCHKIT_X(id, name, word, bit, state) {MARCHKIT_WORD_##word, bit},
  static const struct {
    uint8_t word, bit;
  } table[] = {MARCHKIT_FEATURE_TABLE(MARCHKIT_X)};
#undef MARCHKIT_X

  marchkit_cpu cpu = {0, 0, {0}};
  for (int i = 0; i < MARCHKIT_FEATURE_COUNT; ++i) {
    cpu.usable |= (wanted >> i & registers.words[table[i].word] >> table[i].bit & 1) << i;
  }
  return cpu;
}

// The CPU has no name for itself. This writes the numbers that /proc/cpuinfo has for its maker and
// its model, where the kernel lets a program read them.
static inline void marchkit_cpu_brand(marchkit_cpu_registers registers, char brand[49]) {
  enum { kCanReadIds = 1 << 11 };
  const char* text = "64-bit Arm, implementer 0x??, part 0x???";
  const int has_ids = (registers.words[MARCHKIT_WORD_HWCAP] & kCanReadIds) != 0;
  uint64_t id = 0;
  if (has_ids) __asm__ volatile("mrs %0, midr_el1" : "=r"(id));
  const uint64_t digits = (id >> 24 & 0xff) << 12 | (id >> 4 & 0xfff);
  for (int shift = 16; *text && (has_ids || *text != ','); ++text) {
    *brand++ = *text == '?' ? "0123456789abcdef"[digits >> shift & 15] : *text;
    if (*text == '?') shift -= 4;
  }
  *brand = '\0';
}

#endif  // MARCHKIT_TOOLCHAIN_RUNTIME_AARCH64_HWCAP_H_
