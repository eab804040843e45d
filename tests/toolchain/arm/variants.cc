#include "tests/toolchain/arm/variants.h"

#include <stdexcept>

// Overwrites every register that an argument can be in.
__attribute__((constructor)) static void Clobber() {
#ifdef __aarch64__
  __asm__ volatile(
      ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\nmovi v\\n\\().2d, 0\nmov x\\n, 0\n.endr\nmov x8, 0"
      :
      :
      : "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "v0", "v1", "v2", "v3", "v4", "v5",
        "v6", "v7");
#endif
#ifdef __ARM_FEATURE_SVE
  __asm__ volatile("pfalse p0.b" ::: "p0");
#endif
}

const char* VariantName() {
  ++calls;
#if defined __ARM_FEATURE_SVE2
  return "sve2";
#elif defined __ARM_FEATURE_SVE
  return "sve";
#elif defined __ARM_FEATURE_ATOMICS
  return "lse";
#elif defined __AVX2__
  return "avx2";
#else
  return "floor";
#endif
}

void Throw() { throw std::runtime_error("thrown"); }

Sums Sum(long a, long b, long c, long d, long e, long f, long g, long h, long on_stack, double p,
         double q, double r, double s, double t, double u, double v, double w) {
  return {a + b + c + d + e + f + g + h + on_stack, p + q + r + s + t + u + v + w, 0};
}

#ifdef WITH_SVE
double SumLanes(svbool_t active, svfloat64_t lanes) { return svaddv(active, lanes); }
#endif
