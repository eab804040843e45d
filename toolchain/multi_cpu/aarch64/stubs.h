#ifndef MARCHKIT_TOOLCHAIN_MULTI_CPU_AARCH64_STUBS_H_
#define MARCHKIT_TOOLCHAIN_MULTI_CPU_AARCH64_STUBS_H_

#include "toolchain/multi_cpu/stubs.h"

namespace marchkit::multi_cpu {

// Only X16 and X17 are free between a call and its function, and BTI admits jumps through them.
inline constexpr Stubs kAarch64Stubs = {
    .architecture = "aarch64",
    // The load acquires, so that the variant sees what its initialisers wrote on another thread.
    .entry_point = R"(
  bti c
  adrp x16, .Lslots + 8 * {0}
  add x16, x16, :lo12:.Lslots + 8 * {0}
  ldar x17, [x16]
  br x17
)",
    // The linker may lead a far jump through those registers too.
    .first_call = R"(
  bti c
  adrp x16, .Ltable
  add x16, x16, :lo12:.Ltable
  movz x17, #{0} & 0xffff
  movk x17, #{0} >> 16, lsl #16
  stp x16, x17, [sp, #-16]!
  .cfi_adjust_cfa_offset 16
  b marchkit_dispatch_first_call
)",
    .aligned_malloc = R"(
  bti c
  mov x1, x0
  mov x0, #64
  b memalign
)",
    .with_table = R"(
  bti c
  adrp x0, .Ltable
  add x0, x0, :lo12:.Ltable
  b {0}
)",
    // The function may take SVE's vectors, which lazy binding would not preserve.
    .attributes = ".variant_pcs \"{0}\"\n",
    .protection = "0xc0000000",
};

}  // namespace marchkit::multi_cpu

#endif  // MARCHKIT_TOOLCHAIN_MULTI_CPU_AARCH64_STUBS_H_
