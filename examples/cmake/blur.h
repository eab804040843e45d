#ifndef BLUR_H_
#define BLUR_H_

#include <cstddef>

extern "C" {

// Writes the mean of each pixel and the next, so `in` has one more than `out`.
void Blur(const float* in, float* out, std::size_t size);

// Says which variant runs.
const char* BlurVariant();
}

#endif  // BLUR_H_
