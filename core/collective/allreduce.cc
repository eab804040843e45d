// One rank computes each element, and the transport only moves bytes. So every rank gets the same
// bits, whichever algorithms the transport chooses.

#include <algorithm>

#include "core/collective/algorithms.h"
#include "core/return_if_error.h"
#include "core/stream_from.h"

namespace marchkit::collective {

Rounds RoundsOf(const Group& group, const Call& call) {
  RoundSizes sizes = group.processor.round_sizes();
  // Only Adasum's bits depend on the slices.
  if (call.job != Job::kAdasum) {
    sizes.largest_slice = std::min(sizes.largest_slice, group.transport.largest_slice());
  }
  return {call.n * ElementSize(call.type), ElementSize(call.type), group.transport.ranks(), sizes};
}

Status Allreduce(const Group& group, const Call& call, std::byte* out, const std::byte* in,
                 std::byte* scratch) {
  const Rounds rounds = RoundsOf(group, call);
  const size_t own_rank = group.transport.rank();
  const std::span<const void*> inputs = group.pointers;
  const bool is_cold = out != in && call.n * ElementSize(call.type) >= kStreamFromBytes;
  for (size_t index = 0; index < rounds.count(); ++index) {
    const Round round = rounds[index];
    const Range own = round.Slice(own_rank);
    // Where the others' results will go there is room until then, and using it spares the cache.
    const bool room = out != in && round.HasEqualSlices(rounds.ranks());
    std::byte* copies = room ? out + round.begin : scratch;
    MARCHKIT_RETURN_IF_ERROR(group.transport.Lend(round, in, copies, inputs));
    inputs[own_rank] = in + own.begin;
    const Call slice = {call.job, call.type, own.size() / ElementSize(call.type)};
    MARCHKIT_RETURN_IF_ERROR(group.processor.Fold(slice, out + own.begin, inputs));
    MARCHKIT_RETURN_IF_ERROR(group.transport.Repay(round, out, is_cold));
  }
  return 0;
}

}  // namespace marchkit::collective
