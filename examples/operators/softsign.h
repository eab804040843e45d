#ifndef OPERATORS_SOFTSIGN_H_
#define OPERATORS_SOFTSIGN_H_

#include <cstddef>

// out = in / (1 + |in|)
extern "C" void Softsign(float* out, const float* in, size_t n);

#endif  // OPERATORS_SOFTSIGN_H_
