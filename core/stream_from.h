// The size of output from which stores go straight to memory.

#ifndef MARCHKIT_CORE_STREAM_FROM_H_
#define MARCHKIT_CORE_STREAM_FROM_H_

#include <cstddef>

namespace marchkit {

// A smaller output may still be in the cache when the caller reads it.
inline constexpr size_t kStreamFromBytes = 16 << 20;

}  // namespace marchkit

#endif  // MARCHKIT_CORE_STREAM_FROM_H_
