// How slices travel between ranks. A transport only moves bytes, so it has no say in the result.

#ifndef MARCHKIT_CORE_COLLECTIVE_TRANSPORT_H_
#define MARCHKIT_CORE_COLLECTIVE_TRANSPORT_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/collective/call.h"
#include "core/collective/rounds.h"

namespace marchkit::collective {

// One that works on a GPU's memory queues its transfers on the processor's stream.
class Transport {
 public:
  virtual size_t rank() const = 0;
  virtual size_t ranks() const = 0;

  // Sends each slice of a round of `array` to its rank. The one from rank r arrives at
  // copies + r * stride. This rank's own need not be copied.
  virtual Status Scatter(const Round& round, const std::byte* array, std::byte* copies) = 0;

  // The same, but sets `where` to the copy from each rank. A transport that already has them in
  // this rank's memory leaves them there, until the next Gather.
  virtual Status Lend(const Round& round, const std::byte* array, std::byte* copies,
                      std::span<const void*> where) {
    for (size_t rank = 0; rank < where.size(); ++rank) where[rank] = copies + rank * round.stride;
    return Scatter(round, array, copies);
  }

  // The largest that Lend takes: a multiple of a cache line, and the same on every rank.
  virtual size_t largest_slice() const { return SIZE_MAX; }

  // Gives every rank the slice of `array` that each rank has filled.
  virtual Status Gather(const Round& round, std::byte* array) = 0;

  // The same, straight after Lend. It may write over the copies that were lent. `is_cold` says
  // that `array` is not in the cache, and is too long to stay there.
  virtual Status Repay(const Round& round, std::byte* array, [[maybe_unused]] bool is_cold) {
    return Gather(round, array);
  }

 protected:
  ~Transport() = default;
};

}  // namespace marchkit::collective

#endif  // MARCHKIT_CORE_COLLECTIVE_TRANSPORT_H_
