// The loop of every kernel whose output elements are independent of one another.

#ifndef MARCHKIT_CORE_KERNELS_ELEMENTWISE_H_
#define MARCHKIT_CORE_KERNELS_ELEMENTWISE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/kernels/vector.h"

namespace marchkit::kernels {

template <size_t kValue>
using Count = std::integral_constant<size_t, kValue>;

// Returns how many elements of `size` bytes come before an address that suits a vector.
MARCHKIT_INLINE size_t ElementsBeforeAlignment(const void* data, size_t size) {
  return -reinterpret_cast<uintptr_t>(data) % kVectorBytes / size;
}

// Writes n elements, kStep to a vector.
//
// compute(Count<k>(), index, count) returns an array of the k vectors that start
// at `index`. Each has `count` elements, which is kStep unless n is less.
//
// The loop starts at element `skip`, so that its vectors can be aligned. The two
// ends are whole vectors that overlap it. They are computed first and stored
// last, so the output may be an input.
template <size_t kStep, size_t kUnroll, typename Compute>
MARCHKIT_INLINE void ForEachVector(void* out, size_t n, size_t skip, Compute compute) {
  constexpr size_t kSize = sizeof(compute(Count<1>(), 0, 0)[0]) / kStep;
  auto* to = static_cast<std::byte*>(out);
  if (n < kStep) {
    if (n > 0) Store(to, compute(Count<1>(), 0, n)[0], n * kSize);
    return;
  }
  const auto first = compute(Count<1>(), 0, kStep)[0];
  const auto last = compute(Count<1>(), n - kStep, kStep)[0];
  size_t index = skip;
  for (; index + kUnroll * kStep <= n; index += kUnroll * kStep) {
    const auto vectors = compute(Count<kUnroll>(), index, kStep);
#pragma unroll
    for (size_t i = 0; i < kUnroll; ++i) Store(to + (index + i * kStep) * kSize, vectors[i]);
  }
#pragma nounroll
  for (; index + kStep < n; index += kStep) {
    Store(to + index * kSize, compute(Count<1>(), index, kStep)[0]);
  }
  Store(to, first);
  Store(to + (n - kStep) * kSize, last);
}

// The same where compute(index, count) returns one vector.
template <size_t kStep, typename Compute>
MARCHKIT_INLINE void ForEachVector(void* out, size_t n, size_t skip, Compute compute) {
  ForEachVector<kStep, 4>(out, n, skip,
                          [&](auto many, size_t index, size_t count) MARCHKIT_INLINE_LAMBDA {
                            std::array<decltype(compute(0, 0)), many> vectors;
#pragma unroll
                            for (size_t i = 0; i < many; ++i)
                              vectors[i] = compute(index + i * kStep, count);
                            return vectors;
                          });
}

}  // namespace marchkit::kernels

#endif  // MARCHKIT_CORE_KERNELS_ELEMENTWISE_H_
