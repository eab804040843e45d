// Times marchkit_mpi_allreduce beside MPI_Allreduce with MPI's own type and MPI_SUM.

#include <cstddef>
#include <cstdio>

#include "core/benchmarks/contest.h"
#include "marchkit_mpi.h"

// Open MPI declares its f16 here.
#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif
#ifndef MPIX_C_FLOAT16
#define MPIX_C_FLOAT16 MPI_DATATYPE_NULL
#endif
#ifndef MPIX_BFLOAT16
#define MPIX_BFLOAT16 MPI_DATATYPE_NULL
#endif

namespace {

MPI_Datatype TypeOf(marchkit_type type) {
  return type == MARCHKIT_F16 ? MPIX_C_FLOAT16 : type == MARCHKIT_BF16 ? MPIX_BFLOAT16 : MPI_FLOAT;
}

// A header may declare a type that the library was built without.
bool MpiCanSum(marchkit_type ours) {
  MPI_Datatype type = TypeOf(ours);
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  float zero = 0;
  const bool can = type != MPI_DATATYPE_NULL &&
                   MPI_Allreduce(MPI_IN_PLACE, &zero, 1, type, MPI_SUM, comm) == MPI_SUCCESS;
  MPI_Comm_free(&comm);
  return can;
}

void Theirs(marchkit_type type, void* out, const void* in, size_t n) {
  MPI_Allreduce(in, out, static_cast<int>(n), TypeOf(type), MPI_SUM, MPI_COMM_WORLD);
}

void Ours(marchkit_type type, void* out, const void* in, size_t n) {
  if (marchkit_mpi_allreduce(MARCHKIT_MPI_SUM, type, out, in, n, MPI_COMM_WORLD) !=
      MARCHKIT_MPI_OK) {
    std::fprintf(stderr, "%s\n", marchkit_mpi_last_error());
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

double Greatest(double value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return value;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int status =
      marchkit::benchmarks::Run({"MPI", MpiCanSum, Theirs, Ours, Greatest}, rank, argc, argv);
  MPI_Finalize();
  return status;
}
