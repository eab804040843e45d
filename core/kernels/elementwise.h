// The loop of every kernel whose output elements are independent of one another.

#ifndef MARCHKIT_CORE_KERNELS_ELEMENTWISE_H_
#define MARCHKIT_CORE_KERNELS_ELEMENTWISE_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/kernels/streaming.h"
#include "core/kernels/vector.h"

namespace marchkit::kernels {

// The arrays that a loop reads, whose elements have kSize bytes.
template <size_t kSize>
struct Inputs {
  std::span<const void* const> arrays;
};

// Returns how many elements of kSize bytes come before the first aligned vector of kStep.
template <size_t kSize, size_t kStep>
MARCHKIT_INLINE size_t ElementsBeforeAligned(const void* data) {
  return -reinterpret_cast<uintptr_t>(data) / kSize % kStep;
}

// Writes n elements, kStep to a vector.
//
// compute(Count<k>(), index, count) returns an array of the k vectors that start
// at `index`. Each has `count` elements, which is kStep unless n is less.
//
// The loop starts where its vectors are aligned. The two ends are whole vectors that
// overlap it. They are computed first and stored last, so the output may be an input.
template <size_t kStep, size_t kUnroll, size_t kInputSize, typename Compute>
MARCHKIT_INLINE void ForEachGroup(void* out, Inputs<kInputSize> inputs, size_t n, Compute compute) {
  constexpr size_t kSize = sizeof(compute(Count<1>(), 0, 0)[0]) / kStep;
  auto* to = static_cast<std::byte*>(out);
  if (n < kStep) {
    if (n > 0) Store(to, compute(Count<1>(), 0, n)[0], n * kSize);
    return;
  }
  const auto first = compute(Count<1>(), 0, kStep)[0];
  const auto last = compute(Count<1>(), n - kStep, kStep)[0];
  // The array with the larger elements takes more accesses, so that one is aligned.
  size_t index = kSize >= kInputSize ? ElementsBeforeAligned<kSize, kStep>(out)
                                     : ElementsBeforeAligned<kInputSize, kStep>(inputs.arrays[0]);
  const auto run = [&](auto many, auto store) MARCHKIT_INLINE_LAMBDA {
    const size_t end = n - (n - index) % (many * kStep);
#pragma nounroll
    for (; index < end; index += many * kStep) {
      const auto vectors = compute(many, index, kStep);
#pragma unroll
      for (size_t i = 0; i < many; ++i) store(to + (index + i * kStep) * kSize, vectors[i]);
    }
  };
  if (ShouldStream<kSize>(out, inputs.arrays, n)) {
    index = ElementsBeforeAligned<kSize, kStep>(out);
    // With more than a line at a time, the CPU's prefetcher falls behind.
    run(Count<std::max<size_t>(1, kLineBytes / sizeof(first))>(),
        [](std::byte* at, auto vector) MARCHKIT_INLINE_LAMBDA { Stream(at, vector); });
    EndStreaming();
  }
  const auto store = [](std::byte* at, auto vector) MARCHKIT_INLINE_LAMBDA { Store(at, vector); };
  run(Count<kUnroll>(), store);
  run(Count<1>(), store);
  Store(to, first);
  Store(to + (n - kStep) * kSize, last);
}

// The same where compute(index, count) returns one vector.
template <size_t kStep, size_t kInputSize, typename Compute>
MARCHKIT_INLINE void ForEachVector(void* out, Inputs<kInputSize> inputs, size_t n,
                                   Compute compute) {
  ForEachGroup<kStep, 4>(out, inputs, n,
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
