#include <cstdio>
#include <stdexcept>

#include "tests/toolchain/arm/variants.h"

// This runs before the library's own initialiser, so its call makes the choice.
__attribute__((constructor(101))) static void CallFirst() {
#ifdef WITH_SVE
  const svbool_t all_but_first = svnot_z(svptrue_b64(), svptrue_pat_b64(SV_VL1));
  std::printf("%g lanes ", SumLanes(all_but_first, svdup_f64(1)) + 1);
#endif
  const Sums sums = Sum(1, 2, 4, 8, 16, 32, 64, 128, 256, 1, 2, 4, 8, 16, 32, 64, 128);
  std::printf("%ld %g ", sums.integers, sums.reals);
}

int main() {
  const char* name = VariantName();
  try {
    Throw();
  } catch (const std::runtime_error& error) {
    std::printf("%s %d %s\n", name, calls, error.what());
  }
}
