#ifndef MARCHKIT_TOOLCHAIN_MULTI_CPU_X86_64_STUBS_H_
#define MARCHKIT_TOOLCHAIN_MULTI_CPU_X86_64_STUBS_H_

#include "toolchain/multi_cpu/stubs.h"

namespace marchkit::multi_cpu {

inline constexpr Stubs kX8664Stubs = {
    .architecture = "x86_64",
    .entry_point = R"(
  endbr64
  jmp *.Lslots + 8 * {0}(%rip)
)",
    .first_call = R"(
  endbr64
  pushq ${0}
  .cfi_adjust_cfa_offset 8
  leaq .Ltable(%rip), %r11
  jmp marchkit_dispatch_first_call
)",
    .aligned_malloc = R"(
  endbr64
  movq %rdi, %rsi
  movl $64, %edi
  jmp memalign@PLT
)",
    .with_table = R"(
  endbr64
  leaq .Ltable(%rip), %rdi
  jmp {0}
)",
    .attributes = "",
    .protection = "0xc0000002",
};

}  // namespace marchkit::multi_cpu

#endif  // MARCHKIT_TOOLCHAIN_MULTI_CPU_X86_64_STUBS_H_
