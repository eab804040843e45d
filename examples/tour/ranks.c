#include <stdio.h>

#include "marchkit.h"
#include "marchkit_mpi.h"

int main(void) {
  MPI_Init(NULL, NULL);
  float value = 1;
  if (marchkit_scale(MARCHKIT_F32, &value, &value, 21, 1) != MARCHKIT_OK ||
      marchkit_mpi_allreduce(MARCHKIT_MPI_SUM, MARCHKIT_F32, &value, &value, 1, MPI_COMM_WORLD) !=
          MARCHKIT_MPI_OK) {
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  printf("The sum is %g\n", value);
  return MPI_Finalize();
}
