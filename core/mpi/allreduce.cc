// One rank computes each element, and MPI only moves bytes. So every rank gets the same
// bits, whichever algorithms MPI chooses.

#include "core/mpi/allreduce.h"

#include "core/mpi/average.h"
#include "core/mpi/rounds.h"

namespace marchkit::mpi {
namespace {

Status CheckAndReserve(Channel& channel, marchkit_mpi_reduction reduction, const Call& call,
                       const void* out, const void* in) {
  if (static_cast<unsigned>(reduction) > MARCHKIT_MPI_AVERAGE) {
    return Fail(MARCHKIT_MPI_INVALID_ARGUMENT, "%d is not a marchkit_mpi_reduction", reduction);
  }
  MARCHKIT_RETURN_IF_ERROR(CheckCall(call, out, in));
  return channel.Reserve(RoundsOf(channel, call).scratch_size());
}

}  // namespace

Rounds RoundsOf(const Channel& channel, const Call& call) {
  return {call.n * ElementSize(call.type), ElementSize(call.type), channel.ranks()};
}

Status Allreduce(Channel& channel, const Call& call, void* out, const void* in,
                 std::byte* scratch) {
  auto* to = static_cast<std::byte*>(out);
  const auto* from = static_cast<const std::byte*>(in);
  const Rounds rounds = RoundsOf(channel, call);
  const std::span<const void*> inputs = channel.pointers();
  for (size_t index = 0; index < rounds.count(); ++index) {
    const Round round = rounds[index];
    const Range own = round.Slice(channel.rank());
    // Where the others' results will go there is room until then, and using it spares the cache.
    const bool room = to != from && round.HasEqualSlices(channel.ranks());
    std::byte* copies = room ? to + round.begin : scratch;
    MARCHKIT_RETURN_IF_ERROR(channel.Scatter(round, from, copies));
    for (size_t rank = 0; rank < inputs.size(); ++rank) {
      inputs[rank] = rank == channel.rank() ? from + own.begin : copies + rank * round.stride;
    }
    const size_t n = own.size() / ElementSize(call.type);
    if (call.job == Job::kAverage) {
      Average(call.type, to + own.begin, inputs, n);
    } else {
      marchkit_reduce(MARCHKIT_SUM, call.type, to + own.begin, inputs.data(), inputs.size(), n);
    }
    MARCHKIT_RETURN_IF_ERROR(channel.Gather(round, to));
  }
  return MARCHKIT_MPI_OK;
}

}  // namespace marchkit::mpi

marchkit_mpi_status marchkit_mpi_allreduce(marchkit_mpi_reduction reduction, marchkit_type type,
                                           void* out, const void* in, size_t n, MPI_Comm comm) {
  namespace mpi = marchkit::mpi;
  mpi::Channel* channel = nullptr;
  MARCHKIT_RETURN_IF_ERROR(mpi::Channel::Of(comm, channel));
  if (in == MPI_IN_PLACE) in = out;
  const mpi::Call call = {reduction == MARCHKIT_MPI_SUM ? mpi::Job::kSum : mpi::Job::kAverage, type,
                          n};
  const mpi::Status own = mpi::CheckAndReserve(*channel, reduction, call, out, in);
  MARCHKIT_RETURN_IF_ERROR(mpi::Agree(*channel, own, call));
  return mpi::Allreduce(*channel, call, out, in, channel->scratch());
}
