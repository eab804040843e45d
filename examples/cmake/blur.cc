#include "blur.h"

void Blur(const float* in, float* out, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) out[i] = (in[i] + in[i + 1]) / 2;
}

const char* BlurVariant() {
#if defined(__AVX512F__)
  return "AVX-512";
#elif defined(__AVX2__)
  return "AVX2";
#else
  return "SSE2";
#endif
}
