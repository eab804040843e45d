#include "softsign.h"

#include <cmath>

void Softsign(float* out, const float* in, size_t n) {
  for (size_t i = 0; i < n; ++i) out[i] = in[i] / (1 + std::fabs(in[i]));
}
