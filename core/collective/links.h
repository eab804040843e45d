// The transport of a group: shared memory to the ranks of this machine, a network to the others.

#ifndef MARCHKIT_CORE_COLLECTIVE_LINKS_H_
#define MARCHKIT_CORE_COLLECTIVE_LINKS_H_

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "core/collective/arguments.h"
#include "core/collective/network.h"
#include "core/collective/shared_memory.h"
#include "core/collective/transport.h"

namespace marchkit::collective {

class Links final : public Transport {
 public:
  // One of the two may be null. The network is kept even if all the ranks share memory.
  Links(std::unique_ptr<SharedMemory> memory, std::unique_ptr<Network> network, Seconds timeout);

  size_t rank() const override { return rank_; }
  size_t ranks() const override { return ranks_; }
  size_t local_ranks() const { return memory_ ? memory_->seats() : 1; }
  void set_timeout(Seconds timeout) { timeout_ = timeout; }

  // How many bytes can travel with a proposal. Any at all only if every rank shares memory.
  size_t largest_enclosure() const;

  // Gives every rank each rank's proposal, and sets `enclosures` to where their enclosures are.
  // Those last until the next call of any function here.
  Status Propose(const Proposal& own, std::span<const std::byte> enclosure,
                 std::span<Proposal> proposals, std::span<const void*> enclosures);

  // Has the other ranks of this machine fail rather than wait.
  void GiveUp();

  size_t largest_slice() const override;
  Status Scatter(const Round& round, const std::byte* array, std::byte* copies) override;
  Status Lend(const Round& round, const std::byte* array, std::byte* copies,
              std::span<const void*> where) override;
  Status Gather(const Round& round, std::byte* array) override;
  Status Repay(const Round& round, std::byte* array, bool is_cold) override;

 private:
  bool is_all_shared() const { return memory_ && remote_.empty(); }
  Status Await() { return memory_->Await(timeout_, network_.get()); }

  // Has set(transfer) fill in what goes to and comes from each rank of another machine.
  template <typename Set>
  Status ExchangeWithRemote(Set set);

  // Publishes a cell's worth of each other local rank's slice, from `offset` in the slices.
  void PublishSlices(const Round& round, const std::byte* array, size_t offset);
  std::byte* CellFrom(size_t seat) const;
  Status Collect(const Round& round, std::byte* array, bool is_cold);

  const std::unique_ptr<SharedMemory> memory_;
  const std::unique_ptr<Network> network_;
  const size_t rank_;
  const size_t ranks_;
  Seconds timeout_;
  std::vector<Transfer> remote_;
};

}  // namespace marchkit::collective

#endif  // MARCHKIT_CORE_COLLECTIVE_LINKS_H_
