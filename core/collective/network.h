// Another library's connections between the ranks: MPI's, Gloo's, oneCCL's or a framework's.

#ifndef MARCHKIT_CORE_COLLECTIVE_NETWORK_H_
#define MARCHKIT_CORE_COLLECTIVE_NETWORK_H_

#include <chrono>
#include <cstddef>
#include <span>

#include "core/collective/call.h"

namespace marchkit::collective {

// It may be infinite.
using Seconds = std::chrono::duration<double>;

// Either part may be empty. The peer's own transfer has the same two sizes, the other way round.
struct Transfer {
  size_t peer;
  std::span<const std::byte> send;
  std::span<std::byte> receive;
};

// It reports an error through errors.h, or by throwing a std::exception.
class Network {
 public:
  Network(size_t rank, size_t ranks) : rank(rank), ranks(ranks) {}
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  // Collective, though a rank may have no transfers. They are by rising peer. Once this has
  // returned, even with an error, nothing touches their memory.
  virtual Status Exchange(std::span<const Transfer> transfers, Seconds timeout) = 0;

  // Is called again and again while this rank waits for shared memory. A library whose other
  // messages move only during its calls makes one here, and returns true.
  virtual bool MakeProgress() { return false; }

  const size_t rank;
  const size_t ranks;
};

}  // namespace marchkit::collective

#endif  // MARCHKIT_CORE_COLLECTIVE_NETWORK_H_
