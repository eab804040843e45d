#include "core/collective/communicator.h"

#include <pthread.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <utility>

#include "core/collective/collective.h"
#include "core/collective/cpu_processor.h"
#include "core/collective/errors.h"
#include "core/collective/meeting.h"
#include "core/collective/neighbours.h"
#include "core/return_if_error.h"

namespace marchkit::collective {
namespace {

// How many forks lie between this process and the one that first asked. getpid() would cost each
// call a system call.
size_t Generation() {
  static size_t generation = 0;
  [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, [] { ++generation; });
  return generation;
}

Status CheckTimeout(Seconds timeout) {
  if (timeout.count() > 0) return 0;
  return Fail(kInvalid, "the timeout is %g s, but has to be above 0", timeout.count());
}

Status CheckRanks(size_t ranks, size_t limit) {
  if (ranks <= limit) return 0;
  return Fail(MARCHKIT_GROUP_UNSUPPORTED, "%zu ranks are more than the limit of %zu", ranks, limit);
}

}  // namespace

Status Communicator::Join(std::string_view name, int rank, int ranks, Seconds timeout) {
  if (name.empty() || name.size() > kLongestName) {
    return Fail(kInvalid, "the group's name has %zu bytes, and not 1 to %zu", name.size(),
                kLongestName);
  }
  if (rank < 0 || rank >= ranks) return Fail(kInvalid, "there is no rank %d among %d", rank, ranks);
  MARCHKIT_RETURN_IF_ERROR(CheckRanks(ranks, SharedMemory::kMostSeats));
  MARCHKIT_RETURN_IF_ERROR(CheckTimeout(timeout));
  return WithoutExceptions([&] {
    std::vector<size_t> everyone(ranks);
    std::iota(everyone.begin(), everyone.end(), 0);
    std::unique_ptr<SharedMemory> memory;
    MARCHKIT_RETURN_IF_ERROR(SharedMemory::Open(name, rank, std::move(everyone), timeout, memory));
    Start(std::move(memory), nullptr, timeout);
    return 0;
  });
}

Status Communicator::Over(std::unique_ptr<Network> network, Seconds timeout) {
  MARCHKIT_RETURN_IF_ERROR(CheckRanks(network->ranks, Rounds::kMostRanks));
  MARCHKIT_RETURN_IF_ERROR(CheckTimeout(timeout));
  return WithoutExceptions([&] {
    std::unique_ptr<SharedMemory> memory;
    MARCHKIT_RETURN_IF_ERROR(ShareWithNeighbours(*network, timeout, memory));
    Start(std::move(memory), std::move(network), timeout);
    return 0;
  });
}

void Communicator::Start(std::unique_ptr<SharedMemory> memory, std::unique_ptr<Network> network,
                         Seconds timeout) {
  links_ = std::make_unique<Links>(std::move(memory), std::move(network), timeout);
  generation_ = Generation();
  proposals_.resize(links_->ranks());
  pointers_.resize(links_->ranks());
}

Status Communicator::Run(Status own, const Call& call, void* out, const void* in) {
  if (generation_ != Generation()) {
    return Fail(MARCHKIT_GROUP_FAILED,
                "this process was forked from a rank: only the rank itself can use its group");
  }
  if (is_broken_) return Fail(MARCHKIT_GROUP_FAILED, "the group failed earlier: %s", cause_);
  const Status status = WithoutExceptions([&] {
    return AgreeAndRun(own, call, static_cast<std::byte*>(out), static_cast<const std::byte*>(in));
  });
  if (status == MARCHKIT_GROUP_FAILED || status == MARCHKIT_GROUP_TIMED_OUT) {
    is_broken_ = true;
    std::snprintf(cause_, sizeof(cause_), "%s", LastError());
    links_->GiveUp();
  }
  return status;
}

Status Communicator::AgreeAndRun(Status own, const Call& call, std::byte* out,
                                 const std::byte* in) {
  CpuProcessor processor;
  const Group group = {*links_, processor, pointers_};
  if (own == 0) own = CheckCall(call, out, in);
  if (own == 0) own = scratch_.Reserve(ScratchSize(group, call));

  // A short array travels with the proposal, so the whole call takes one step.
  const size_t bytes = call.n * ElementSize(call.type);
  const bool is_short =
      own == 0 && call.job != Job::kAdasum && bytes <= links_->largest_enclosure();
  const Proposal proposal = Proposal::Of(own, call);
  MARCHKIT_RETURN_IF_ERROR(
      links_->Propose(proposal, {in, is_short ? bytes : 0}, proposals_, pointers_));

  if (own != 0 || std::cmp_not_equal(std::ranges::count(proposals_, proposal), proposals_.size())) {
    Agreement all(0, proposals_[0]);
    for (size_t rank = 1; rank < proposals_.size(); ++rank) all.Merge({rank, proposals_[rank]});
    MARCHKIT_RETURN_IF_ERROR(all.Verdict(own));
  } else if (is_short && bytes > 0) {
    // Every rank folds all of it. Which of two NaNs a kernel keeps may depend on the alignment of
    // its output, so that is the scratch.
    processor.Fold(call, scratch_.get(), pointers_);
    return processor.Copy(out, scratch_.get(), bytes);
  }
  return collective::Run(group, call, out, in, scratch_.get());
}

}  // namespace marchkit::collective
