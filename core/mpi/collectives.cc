// marchkit_mpi_allreduce and marchkit_mpi_adasum.

#include "core/collective/arguments.h"
#include "core/mpi/channel.h"
#include "core/mpi/errors.h"

namespace marchkit::mpi {
namespace {

using collective::Call;
using collective::Job;

// check(call) may complete the call. It comes after the channel, whose making may set the message.
template <typename Check>
marchkit_mpi_status Run(Call call, void* out, const void* in, MPI_Comm comm, Check check) {
  Channel* channel = nullptr;
  if (const Status status = Channel::Of(comm, channel)) return Public(status);
  Status own = check(call);
  if (own == MARCHKIT_MPI_OK && call.n > 0 && out == MPI_IN_PLACE) {
    own = Fail(MARCHKIT_MPI_INVALID_ARGUMENT,
               "`out` is MPI_IN_PLACE: unlike in MPI, the output comes before the input");
  }
  return Public(channel->Run(own, call, out, in == MPI_IN_PLACE ? out : in));
}

}  // namespace

// A name with C linkage means the same function in any namespace.
extern "C" {

marchkit_mpi_status marchkit_mpi_allreduce(marchkit_mpi_reduction reduction, marchkit_type type,
                                           void* out, const void* in, size_t n, MPI_Comm comm) {
  const Job job = reduction == MARCHKIT_MPI_SUM ? Job::kSum : Job::kAverage;
  return Run({job, type, n}, out, in, comm, [&](const Call&) {
    if (static_cast<unsigned>(reduction) <= MARCHKIT_MPI_AVERAGE) return 0;
    return Fail(MARCHKIT_MPI_INVALID_ARGUMENT, "%d is not a marchkit_mpi_reduction", reduction);
  });
}

marchkit_mpi_status marchkit_mpi_adasum(marchkit_type type, void* out, const void* in,
                                        const size_t* lengths, size_t tensor_count, MPI_Comm comm) {
  return Run({Job::kAdasum, type, 0}, out, in, comm,
             [&](Call& call) { return collective::SetLengths(call, lengths, tensor_count); });
}

}  // extern "C"
}  // namespace marchkit::mpi
