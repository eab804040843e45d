// The instructions behind wide.h on x86-64, whose first CPUs lack them.

#include "../wide.h"

#include <cpuid.h>

enum Support { kUnknown, kNone, kCompareExchange, kPlainLoad };

static enum Support Detect(void) {
  unsigned eax, vendor, ebx, ecx, edx;
  __cpuid(0, eax, vendor, ecx, edx);
  __cpuid(1, eax, ebx, ecx, edx);
  if ((ecx & bit_CMPXCHG16B) == 0) return kNone;
  // These two vendors promise that an aligned vector load is atomic on their CPUs with AVX.
  const bool promises = vendor == signature_INTEL_ebx || vendor == signature_AMD_ebx;
  return promises && (ecx & bit_AVX) != 0 ? kPlainLoad : kCompareExchange;
}

static enum Support CpuSupport(void) {
  static _Atomic enum Support support;
  if (support == kUnknown) support = Detect();
  return support;
}

bool marchkit_atomic_has_wide(void) { return CpuSupport() != kNone; }

// In assembly for the sake of the note, which tells the auditor that this code is behind a check.
__asm__(
    ".pushsection .text.marchkit_atomic_wide_compare_exchange, \"ax\", @progbits\n"
    ".globl marchkit_atomic_wide_compare_exchange\n"
    ".hidden marchkit_atomic_wide_compare_exchange\n"
    ".type marchkit_atomic_wide_compare_exchange, @function\n"
    "marchkit_atomic_wide_compare_exchange:\n"
    ".Lwide_begin:\n"
    "  .cfi_startproc\n"
    "  endbr64\n"
    "  mov %rbx, %r8\n"
    "  .cfi_register %rbx, %r8\n"
    "  mov %rdx, %rbx\n"
    "  mov (%rsi), %rax\n"
    "  mov 8(%rsi), %rdx\n"
    "  lock cmpxchg16b (%rdi)\n"
    "  je 1f\n"
    "  mov %rax, (%rsi)\n"
    "  mov %rdx, 8(%rsi)\n"
    "1:sete %al\n"
    "  mov %r8, %rbx\n"
    "  .cfi_restore %rbx\n"
    "  ret\n"
    "  .cfi_endproc\n"
    ".Lwide_end:\n"
    ".size marchkit_atomic_wide_compare_exchange, .Lwide_end - .Lwide_begin\n"
    ".popsection\n"
    ".pushsection .note.marchkit, \"a\", @note\n"
    ".balign 4\n"
    ".long 9, 3f - 2f, 2\n"
    ".asciz \"marchkit\"\n"
    ".balign 4\n"
    "2:.long .Lwide_begin - ., .Lwide_end - .\n"
    ".asciz \"x86-64+cx16\", \"cx16\"\n"
    ".balign 4\n"
    ".weak __ehdr_start\n"
    ".hidden __ehdr_start\n"
    ".long __ehdr_start - .\n"
    "3:\n"
    ".popsection");

static Wide VectorLoad(const Wide* object) {
  typedef long long Vector __attribute__((vector_size(16)));
  Vector value;
  __asm__ volatile("movdqa %1, %0" : "=x"(value) : "m"(*object) : "memory");
  return (Wide)value;
}

Wide marchkit_atomic_wide_load(Wide* object) {
  Wide value = 0;
  if (CpuSupport() != kPlainLoad) {
    marchkit_atomic_wide_compare_exchange(object, &value, value);
    return value;
  }
  // This writes nothing, so it also serves a constant. QEMU 7 claims AVX but loads in two halves,
  // which a second reading shows.
  do {
    value = VectorLoad(object);
  } while (value != VectorLoad(object));
  return value;
}
