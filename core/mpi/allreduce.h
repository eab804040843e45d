// The allreduce itself, for arguments on which the ranks have agreed.

#ifndef MARCHKIT_CORE_MPI_ALLREDUCE_H_
#define MARCHKIT_CORE_MPI_ALLREDUCE_H_

#include <cstddef>

#include "core/mpi/arguments.h"
#include "core/mpi/channel.h"
#include "core/mpi/errors.h"
#include "core/mpi/rounds.h"

namespace marchkit::mpi {

Rounds RoundsOf(const Channel& channel, const Call& call);

// `scratch` has the scratch_size() of this call's rounds, or of a longer call's.
Status Allreduce(Channel& channel, const Call& call, void* out, const void* in, std::byte* scratch);

}  // namespace marchkit::mpi

#endif  // MARCHKIT_CORE_MPI_ALLREDUCE_H_
