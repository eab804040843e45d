// The kernels for vectors whose length only the CPU knows, which are Arm's SVE. Each takes the
// arguments of its namesake in kernels.h. It returns false, having done nothing, where the code for
// vectors of a fixed length is to do the work.

#ifndef MARCHKIT_CORE_KERNELS_SCALABLE_H_
#define MARCHKIT_CORE_KERNELS_SCALABLE_H_

#include <cstddef>

#include "core/marchkit.h"

#if defined(__ARM_FEATURE_SVE) && defined(__ARM_FEATURE_BF16)
#define MARCHKIT_SCALABLE 1
#else
#define MARCHKIT_SCALABLE 0
#endif

namespace marchkit::kernels::scalable {

bool Reduce(marchkit_op op, marchkit_type type, void* out, const void* const* inputs, size_t count,
            size_t n);

bool Convert(marchkit_type to, void* out, marchkit_type from, const void* in, size_t n);

bool Scale(marchkit_type type, void* out, const void* in, double factor, size_t n);

bool ScaledAdd(marchkit_type type, void* out, double a_factor, const void* a, double b_factor,
               const void* b, size_t n);

}  // namespace marchkit::kernels::scalable

#endif  // MARCHKIT_CORE_KERNELS_SCALABLE_H_
