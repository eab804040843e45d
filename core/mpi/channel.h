// What the library keeps for one of the user's communicators, and how a call runs on it: over
// shared memory if all its ranks are on one machine, and otherwise over MPI's collectives.

#ifndef MARCHKIT_CORE_MPI_CHANNEL_H_
#define MARCHKIT_CORE_MPI_CHANNEL_H_

#include <cstddef>
#include <optional>
#include <span>

#include "core/collective/communicator.h"
#include "core/collective/scratch.h"
#include "core/collective/transport.h"
#include "core/mpi/errors.h"

namespace marchkit::mpi {

using collective::Round;
using collective::Rounds;

class Channel final : public collective::Transport {
 public:
  // Finds the channel of `user`. The first call makes it, and is collective.
  static Status Of(MPI_Comm user, Channel*& channel);

  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  // `own` is what this rank has found of the call so far. Every rank learns of it before data
  // moves.
  Status Run(Status own, const collective::Call& call, void* out, const void* in);

  size_t rank() const override { return rank_; }
  size_t ranks() const override { return ranks_; }
  Status Scatter(const Round& round, const std::byte* array, std::byte* copies) override;
  Status Gather(const Round& round, std::byte* array) override;

 private:
  Channel(MPI_Comm comm, size_t rank, size_t ranks);
  ~Channel() = default;

  static Status Create(MPI_Comm user, int key, Channel*& channel);
  static int Destroy(MPI_Comm user, int key, void* value, void* unused);
  static Status Key(int& key);

  // Collective. Sets shared_ if every rank can share memory with every other.
  Status TrySharing();

  // Fills sizes_ and offsets_.
  void Describe(const Round& round);

  // The ranks of the user's communicator, in one that returns its errors.
  MPI_Comm comm_;
  size_t rank_;
  size_t ranks_;
  std::optional<collective::Communicator> shared_;
  collective::Scratch scratch_;

  // An element for each rank. These follow the object in its allocation.
  const void** pointers_;
  int* sizes_;
  int* offsets_;
  int* copy_sizes_;
  int* copy_offsets_;
};

// Has MPI_Finalize call `callback` first, while all of MPI still works.
Status AtFinalize(MPI_Comm_delete_attr_function* callback);

}  // namespace marchkit::mpi

#endif  // MARCHKIT_CORE_MPI_CHANNEL_H_
