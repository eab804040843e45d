/* A C99 program that calls the library at the wrong times and with unknown enum values,
 * and prints each status and message. With an argument, it misuses an operation. */

#include <stdio.h>

#include "marchkit_mpi.h"

static void show(const char* what, marchkit_mpi_status status) {
  printf("%s: %d %s\n", what, status, status == MARCHKIT_MPI_OK ? "" : marchkit_mpi_last_error());
}

static void call_everything(const char* when) {
  float value = 1;
  const size_t length = 1;
  MPI_Datatype datatype;
  MPI_Op op;
  show(when,
       marchkit_mpi_allreduce(MARCHKIT_MPI_SUM, MARCHKIT_F32, &value, &value, 1, MPI_COMM_WORLD));
  show(when, marchkit_mpi_adasum(MARCHKIT_F32, &value, &value, &length, 1, MPI_COMM_WORLD));
  show(when, marchkit_mpi_datatype(MARCHKIT_F16, &datatype));
  show(when, marchkit_mpi_op(MARCHKIT_SUM, &op));
}

int main(int argc, char** argv) {
  float values[2] = {1, 2};
  MPI_Datatype datatype;
  MPI_Op op;
  call_everything("before");
  MPI_Init(&argc, &argv);
  call_everything("during");
  show("unknown", marchkit_mpi_allreduce(7, MARCHKIT_F32, values, values, 1, MPI_COMM_WORLD));
  show("unknown", marchkit_mpi_allreduce(MARCHKIT_MPI_SUM, 8, values, values, 1, MPI_COMM_WORLD));
  show("unknown", marchkit_mpi_datatype(-1, &datatype));
  show("unknown", marchkit_mpi_op(4, &op));
  if (argc > 1) {
    marchkit_mpi_op(MARCHKIT_SUM, &op);
    MPI_Reduce_local(&values[0], &values[1], 1, MPI_FLOAT, op);
  }
  MPI_Finalize();
  call_everything("after");
  return 0;
}
