#ifndef MARCHKIT_TESTS_TOOLCHAIN_ARM_VARIANTS_H_
#define MARCHKIT_TESTS_TOOLCHAIN_ARM_VARIANTS_H_

#ifdef __ARM_FEATURE_SVE
#include <arm_sve.h>
#endif

// It is returned through X8.
struct Sums {
  long integers;
  double reals;
  long padding;
};

inline int calls = 0;

extern "C" {
const char* VariantName();
void Throw();
Sums Sum(long a, long b, long c, long d, long e, long f, long g, long h, long on_stack, double p,
         double q, double r, double s, double t, double u, double v, double w);

// Returns the sum of the active lanes. Only a floor with SVE has this.
#ifdef WITH_SVE
double SumLanes(svbool_t active, svfloat64_t lanes);
#endif
}

#endif  // MARCHKIT_TESTS_TOOLCHAIN_ARM_VARIANTS_H_
