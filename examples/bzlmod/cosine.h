#ifndef COSINE_H_
#define COSINE_H_

#include <cstddef>

namespace cosine {

// The cosine of the angle between two vectors, or NaN if there is none.
double Similarity(const float* a, const float* b, size_t n);

}  // namespace cosine

#endif  // COSINE_H_
