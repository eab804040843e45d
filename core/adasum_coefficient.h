// The weight that Adasum gives one of its two inputs. Not part of the public interface.

#ifndef MARCHKIT_CORE_ADASUM_COEFFICIENT_H_
#define MARCHKIT_CORE_ADASUM_COEFFICIENT_H_

namespace marchkit::internal {

static inline double AdasumCoefficient(double dot, double squared_norm) {
  constexpr double kRootOfSmallest = 0x1p-511;  // sqrt(DBL_MIN)
  return squared_norm < kRootOfSmallest ? 1 : 1 - dot / (2 * squared_norm);
}

}  // namespace marchkit::internal

#endif  // MARCHKIT_CORE_ADASUM_COEFFICIENT_H_
