// One rank's end of a group on the CPU: it has the ranks agree on each call, and then runs it.

#ifndef MARCHKIT_CORE_COLLECTIVE_COMMUNICATOR_H_
#define MARCHKIT_CORE_COLLECTIVE_COMMUNICATOR_H_

#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "core/collective/arguments.h"
#include "core/collective/call.h"
#include "core/collective/links.h"
#include "core/collective/network.h"
#include "core/collective/scratch.h"

namespace marchkit::collective {

// marchkit_collective.h has the contract. Nothing here throws.
class Communicator {
 public:
  // One of these two comes first, and has to succeed. Both are collective.
  Status Join(std::string_view name, int rank, int ranks, Seconds timeout);
  Status Over(std::unique_ptr<Network> network, Seconds timeout);

  size_t local_ranks() const { return links_->local_ranks(); }
  void set_timeout(Seconds timeout) { links_->set_timeout(timeout); }

  // `own` is what the caller has found of the call. Every rank learns of an error before data
  // moves.
  Status Run(Status own, const Call& call, void* out, const void* in);

 private:
  void Start(std::unique_ptr<SharedMemory> memory, std::unique_ptr<Network> network,
             Seconds timeout);
  Status AgreeAndRun(Status own, const Call& call, std::byte* out, const std::byte* in);

  std::unique_ptr<Links> links_;
  size_t generation_ = 0;
  Scratch scratch_;
  // One for each rank.
  std::vector<Proposal> proposals_;
  std::vector<const void*> pointers_;
  // Set by an error after which the ranks may be out of step.
  bool is_broken_ = false;
  char cause_[256] = "";
};

}  // namespace marchkit::collective

#endif  // MARCHKIT_CORE_COLLECTIVE_COMMUNICATOR_H_
