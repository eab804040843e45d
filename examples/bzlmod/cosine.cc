#include "cosine.h"

#include <cmath>

#include "marchkit.h"

double cosine::Similarity(const float* a, const float* b, size_t n) {
  double sums[3];
  if (marchkit_dot_norms(MARCHKIT_F32, a, b, n, sums) != MARCHKIT_OK) return NAN;
  return sums[0] / std::sqrt(sums[1] * sums[2]);
}
