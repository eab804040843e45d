// Statuses, and the message that goes with each.

#ifndef MARCHKIT_CORE_MPI_ERRORS_H_
#define MARCHKIT_CORE_MPI_ERRORS_H_

#include "core/collective/errors.h"
#include "core/mpi/marchkit_mpi.h"
#include "core/return_if_error.h"

// Calls a function of MPI, and gives its result as a status.
#define MARCHKIT_CALL(function, ...) ::marchkit::mpi::FromMpi(#function, function(__VA_ARGS__))

namespace marchkit::mpi {

using collective::Fail;
// Here it is a marchkit_mpi_status.
using collective::Status;

static_assert(+MARCHKIT_MPI_INVALID_ARGUMENT == +MARCHKIT_GROUP_INVALID_ARGUMENT &&
              +MARCHKIT_MPI_UNSUPPORTED == +MARCHKIT_GROUP_UNSUPPORTED &&
              +MARCHKIT_MPI_MISMATCH == +MARCHKIT_GROUP_MISMATCH &&
              +MARCHKIT_MPI_OUT_OF_MEMORY == +MARCHKIT_GROUP_OUT_OF_MEMORY &&
              +MARCHKIT_MPI_FAILED == +MARCHKIT_GROUP_FAILED);

inline marchkit_mpi_status Public(Status status) {
  return static_cast<marchkit_mpi_status>(status);
}

Status FromMpi(const char* function, int code);

Status CheckRunning();

}  // namespace marchkit::mpi

#endif  // MARCHKIT_CORE_MPI_ERRORS_H_
