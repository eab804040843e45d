// The kernels behind marchkit.h. They trust their arguments.

#ifndef MARCHKIT_CORE_KERNELS_KERNELS_H_
#define MARCHKIT_CORE_KERNELS_KERNELS_H_

#include <cstddef>

#include "core/marchkit.h"

#pragma GCC visibility push(hidden)
extern "C" {

void marchkit_reduce_kernel(marchkit_op op, marchkit_type type, void* out,
                            const void* const* inputs, size_t input_count, size_t n);

void marchkit_convert_kernel(marchkit_type to, void* out, marchkit_type from, const void* in,
                             size_t n);

void marchkit_scale_kernel(marchkit_type type, void* out, const void* in, double factor, size_t n);

void marchkit_scaled_add_kernel(marchkit_type type, void* out, double a_factor, const void* a,
                                double b_factor, const void* b, size_t n);

void marchkit_dot_norms_kernel(marchkit_type type, const void* a, const void* b, size_t n,
                               double out[3]);
}
#pragma GCC visibility pop

#endif  // MARCHKIT_CORE_KERNELS_KERNELS_H_
