#include "core/mpi/errors.h"

namespace marchkit::mpi {

Status FromMpi(const char* function, int code) {
  if (code == MPI_SUCCESS) return MARCHKIT_MPI_OK;
  char text[MPI_MAX_ERROR_STRING] = "";
  int length = 0;
  MPI_Error_string(code, text, &length);
  return Fail(MARCHKIT_MPI_FAILED, "%s failed: %s", function, text);
}

Status CheckRunning() {
  int started = 0;
  int finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  if (finished != 0) return Fail(MARCHKIT_MPI_NOT_RUNNING, "MPI_Finalize has already been called");
  if (started == 0) return Fail(MARCHKIT_MPI_NOT_RUNNING, "MPI is not initialised: call MPI_Init");
  return MARCHKIT_MPI_OK;
}

}  // namespace marchkit::mpi

const char* marchkit_mpi_last_error() { return marchkit::collective::LastError(); }
