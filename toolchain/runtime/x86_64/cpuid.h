// The detector for x86-64. It asks CPUID alone, since /proc/cpuinfo describes the host under
// emulation, and it never looks at a model number. Include cpu_detect.h rather than this.

#ifndef MARCHKIT_TOOLCHAIN_RUNTIME_X86_64_CPUID_H_
#define MARCHKIT_TOOLCHAIN_RUNTIME_X86_64_CPUID_H_

#include <stdint.h>

#include "toolchain/runtime/cpu_features.h"

#define MARCHKIT_CPU_EXAMPLES "x86-64 or haswell"

typedef struct {
  uint32_t eax, ebx, ecx, edx;
} marchkit_cpuid_result;

// The two instructions that detection runs. Tests stand in for them.
typedef struct {
  marchkit_cpuid_result (*cpuid)(uint32_t leaf, uint32_t subleaf);
  uint32_t (*xcr0)(void);
} marchkit_cpu_registers;

static inline marchkit_cpuid_result marchkit_run_cpuid(uint32_t leaf, uint32_t subleaf) {
  marchkit_cpuid_result r;
  __asm__ volatile("cpuid"
                   : "=a"(r.eax), "=b"(r.ebx), "=c"(r.ecx), "=d"(r.edx)
                   : "a"(leaf), "c"(subleaf));
  return r;
}

static inline uint32_t marchkit_run_xgetbv(void) {
  uint32_t low;
  __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
  return low;
}

static inline marchkit_cpu_registers marchkit_this_cpu(void) {
  const marchkit_cpu_registers registers = {marchkit_run_cpuid, marchkit_run_xgetbv};
  return registers;
}

// The CPUID registers that report features: leaf, subleaf and register.
enum {
  MARCHKIT_WORD_1_ECX,
  MARCHKIT_WORD_7_EBX,
  MARCHKIT_WORD_7_ECX,
  MARCHKIT_WORD_7_EDX,
  MARCHKIT_WORD_7_1_EAX,
  MARCHKIT_WORD_7_1_EDX,
  MARCHKIT_WORD_EXT_ECX,  // Leaf 0x80000001.
  MARCHKIT_WORD_AVX10,    // Not a register: bit n says that version n is there.
  MARCHKIT_WORD_COUNT
};

// The bits of XCR0 that each kind of register needs.
enum {
  MARCHKIT_STATE_NONE = 0,
  MARCHKIT_STATE_YMM = 0x6,
  MARCHKIT_STATE_ZMM = 0xe6,
  MARCHKIT_STATE_APX = 0x80000
};

// Reads the words in the set `wanted`, and the vendor. A leaf above the highest
// one answers with another leaf's data, so each is checked against its limit.
static inline void marchkit_read_words(marchkit_cpu_registers registers, unsigned wanted,
                                       uint32_t words[MARCHKIT_WORD_COUNT], char vendor[13]) {
  const marchkit_cpuid_result basic = registers.cpuid(0, 0);
  const uint32_t name[3] = {basic.ebx, basic.edx, basic.ecx};
  __builtin_memcpy(vendor, name, sizeof name);
  words[MARCHKIT_WORD_1_ECX] = registers.cpuid(1, 0).ecx;
  if (wanted & 1u << MARCHKIT_WORD_EXT_ECX) {
    // Every x86-64 CPU has this leaf: it is where long mode is announced.
    words[MARCHKIT_WORD_EXT_ECX] = registers.cpuid(0x80000001, 0).ecx;
  }
  wanted &= ~(1u << MARCHKIT_WORD_1_ECX | 1u << MARCHKIT_WORD_EXT_ECX);
  if (!wanted || basic.eax < 7) return;

  const marchkit_cpuid_result seven = registers.cpuid(7, 0);
  words[MARCHKIT_WORD_7_EBX] = seven.ebx;
  words[MARCHKIT_WORD_7_ECX] = seven.ecx;
  words[MARCHKIT_WORD_7_EDX] = seven.edx;
  if (wanted < 1u << MARCHKIT_WORD_7_1_EAX || seven.eax < 1) return;

  const marchkit_cpuid_result seven_one = registers.cpuid(7, 1);
  words[MARCHKIT_WORD_7_1_EAX] = seven_one.eax;
  words[MARCHKIT_WORD_7_1_EDX] = seven_one.edx;
  const uint32_t has_avx10 = seven_one.edx >> 19 & 1;
  if (has_avx10 && basic.eax >= 0x24) {
    const uint32_t version = registers.cpuid(0x24, 0).ebx & 0xff;
    words[MARCHKIT_WORD_AVX10] = version < 31 ? (2u << version) - 1 : ~0u;
  }
}

// Finds out which of `wanted` a CPU has. A hypervisor traps CPUID, which then
// takes microseconds, so only the leaves that `wanted` needs are read.
static inline marchkit_cpu marchkit_cpu_detect(marchkit_cpu_registers registers,
                                               marchkit_features wanted) {
#define MARCHKIT_X(id, name, word, bit, state) {MARCHKIT_WORD_##word, bit, MARCHKIT_STATE_##state},
  static const struct {
    uint8_t word, bit;
    uint32_t state;
  } table[] = {MARCHKIT_FEATURE_TABLE(MARCHKIT_X)};
#undef MARCHKIT_X

  unsigned wanted_words = 0;
  for (int i = 0; i < MARCHKIT_FEATURE_COUNT; ++i) {
    if (wanted >> i & 1) wanted_words |= 1u << table[i].word;
  }
  marchkit_cpu cpu = {0, 0, {0}};
  uint32_t words[MARCHKIT_WORD_COUNT] = {0};
  marchkit_read_words(registers, wanted_words, words, cpu.vendor);

  // XGETBV faults unless the operating system has turned XSAVE on.
  const uint32_t osxsave = words[MARCHKIT_WORD_1_ECX] >> 27 & 1;
  const uint32_t xcr0 = osxsave ? registers.xcr0() : 0;
  for (int i = 0; i < MARCHKIT_FEATURE_COUNT; ++i) {
    if (!(wanted >> i & words[table[i].word] >> table[i].bit & 1)) continue;
    const int saved = (xcr0 & table[i].state) == table[i].state;
    *(saved ? &cpu.usable : &cpu.disabled) |= (marchkit_features)1 << i;
  }
  return cpu;
}

// Writes the CPU's own description of itself, in printable ASCII and without
// padding. It is empty if the CPU has none.
static inline void marchkit_cpu_brand(marchkit_cpu_registers registers, char brand[49]) {
  int length = 0;
  int end = 0;
  if (registers.cpuid(0x80000000, 0).eax >= 0x80000004) {
    marchkit_cpuid_result text[3];
    for (uint32_t i = 0; i < 3; ++i) text[i] = registers.cpuid(0x80000002 + i, 0);
    const char* raw = (const char*)text;
    for (int i = 0; i < 48 && raw[i]; ++i) {
      if (raw[i] > ' ' && raw[i] <= '~') {
        brand[length++] = raw[i];
        end = length;
      } else if (length && length == end) {
        brand[length++] = ' ';
      }
    }
  }
  brand[end] = '\0';
}

// Whether the CPU runs a 512-bit instruction as two halves. That is AMD's FP256 bit, and Intel has
// no such leaf.
static inline int marchkit_cpu_halves_wide_vectors(marchkit_cpu_registers registers) {
  return registers.cpuid(0x80000000, 0).eax >= 0x8000001a &&
         (registers.cpuid(0x8000001a, 0).eax & 4) != 0;
}

#endif  // MARCHKIT_TOOLCHAIN_RUNTIME_X86_64_CPUID_H_
