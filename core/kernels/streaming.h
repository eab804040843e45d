// Stores that go straight to memory. A plain one first reads the cache line that it will replace.

#ifndef MARCHKIT_CORE_KERNELS_STREAMING_H_
#define MARCHKIT_CORE_KERNELS_STREAMING_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/kernels/vector.h"
#include "core/stream_from.h"

namespace marchkit::kernels {

// Whether to stream n elements of kSize bytes. An output that is also an input has been read
// already, and one whose elements are misaligned has no aligned vector.
template <size_t kSize>
MARCHKIT_INLINE bool ShouldStream(const void* out, std::span<const void* const> inputs, size_t n) {
  return n * kSize >= kStreamFromBytes && reinterpret_cast<uintptr_t>(out) % kSize == 0 &&
         std::ranges::count(inputs, out) == 0;
}

// `to` is aligned to the size of the vector.
template <typename V>
MARCHKIT_INLINE void Stream(std::byte* to, V value) {
#ifdef __SSE2__
  __builtin_nontemporal_store(value, reinterpret_cast<V*>(to));
#else
  Store(to, value);
#endif
}

// Other threads could otherwise see a later store, such as the release of a lock, before these.
MARCHKIT_INLINE void EndStreaming() {
#ifdef __SSE2__
  __builtin_ia32_sfence();
#endif
}

}  // namespace marchkit::kernels

#endif  // MARCHKIT_CORE_KERNELS_STREAMING_H_
