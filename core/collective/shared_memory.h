// The memory that the ranks of one machine share, and how they keep in step on it.
//
// The ranks take the same steps. In each, a rank fills its outbox, publishes it, awaits all the
// others, and then reads their outboxes. A rank has two outboxes and uses them in turn: by the time
// that it fills one again, every rank has published the step between, and so has done reading.
// Until it publishes that step, a reader may also write to its own cell of another rank's outbox.

#ifndef MARCHKIT_CORE_COLLECTIVE_SHARED_MEMORY_H_
#define MARCHKIT_CORE_COLLECTIVE_SHARED_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "core/collective/arguments.h"
#include "core/collective/call.h"
#include "core/collective/file.h"
#include "core/collective/network.h"

namespace marchkit::collective {

class SharedMemory {
 public:
  // The first holds a socket for each other one, and a process may have only 1,024 files.
  static constexpr size_t kMostSeats = 512;

  // A rank's *seat* is its place in `ranks`, which lists this machine's ranks in rising order.
  static Status Open(std::string_view name, size_t seat, std::vector<size_t> ranks, Seconds timeout,
                     std::unique_ptr<SharedMemory>& memory);

  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  size_t seat() const { return seat_; }
  size_t seats() const { return ranks_.size(); }
  size_t RankOf(size_t seat) const { return ranks_[seat]; }

  // An outbox has a cell of this many bytes for each seat.
  size_t cell_size() const { return cell_size_; }

  // What the next Publish will show. A proposal shares a cache line with the news of its step.
  std::byte* next_outbox() const { return Outbox(seat_, step_ + 1); }
  void SetNextProposal(const Proposal& proposal);

  void Publish();

  // Waits until every rank has published this step. `network` may be null.
  Status Await(Seconds timeout, Network* network);

  // What a rank has published in this step.
  std::byte* OutboxOf(size_t seat) const { return Outbox(seat, step_); }
  const Proposal& ProposalOf(size_t seat) const;

  // Makes every other rank's waits fail from now on.
  void GiveUp();

 private:
  struct Header;
  struct Seat;

  SharedMemory(size_t seat, std::vector<size_t> ranks);

  size_t outboxes_offset() const;
  size_t size() const { return outboxes_offset() + 2 * seats() * seats() * cell_size_; }
  Header& header() const;
  Seat& At(size_t seat) const;
  std::byte* Outbox(size_t seat, uint32_t step) const {
    return outboxes_ + (2 * seat + step % 2) * seats() * cell_size_;
  }

  Status TakeSeat(Seconds timeout);
  bool HasPublished(size_t seat) const;
  bool HasEnded(size_t seat) const;
  Status CheckNoneHasGivenUp() const;
  Status CheckOn(size_t seat, Seconds waited, Seconds timeout) const;
  void Sleep(size_t seat, Seconds longest);

  const size_t seat_;
  const std::vector<size_t> ranks_;
  const size_t cell_size_;
  File file_;
  std::byte* base_ = nullptr;
  std::byte* outboxes_ = nullptr;
  // The latest that this rank has published. It may wrap.
  uint32_t step_ = 0;
  // Whether there are more ranks than cores for them.
  bool is_crowded_ = true;
};

}  // namespace marchkit::collective

#endif  // MARCHKIT_CORE_COLLECTIVE_SHARED_MEMORY_H_
