/* marchkit's kernels across the ranks of an MPI job.
 *
 *   if (marchkit_mpi_allreduce(MARCHKIT_MPI_AVERAGE, MARCHKIT_F16, gradient, gradient, n,
 *                              MPI_COMM_WORLD) != MARCHKIT_MPI_OK) {
 *     fprintf(stderr, "%s\n", marchkit_mpi_last_error());
 *     MPI_Abort(MPI_COMM_WORLD, 1);
 *   }
 *
 * marchkit_mpi_allreduce and marchkit_mpi_adasum are collective: every rank of `comm`
 * calls them, in the same order. They give every rank the very same bits. `n` counts
 * elements. `in` may be `out` or MPI_IN_PLACE, as each rank likes, and must otherwise
 * not overlap it.
 *
 * The ranks first compare their arguments. If one has a bad argument or no memory, or
 * if they disagree, all return the same error, none has written to `out`, and `comm`
 * can be used again.
 *
 * The first call on a communicator makes a private one. That, at most 20 MiB of scratch
 * memory and, if all the ranks are on one machine, at most 2 MiB for each of memory that
 * they share, are kept until `comm` is freed. The functions start no threads. They
 * may be called from any thread that may call MPI, but not on one communicator at once.
 */

#ifndef MARCHKIT_CORE_MPI_MARCHKIT_MPI_H_
#define MARCHKIT_CORE_MPI_MARCHKIT_MPI_H_

#include <mpi.h>
#include <stddef.h>

#include "marchkit.h"

#if MPI_VERSION < 3
#error "marchkit needs MPI 3.0 or later. Set MARCHKIT_MPI_HOME to a newer installation."
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  MARCHKIT_MPI_OK = 0,
  /* A null pointer, partial overlap, an unknown enum value, a length that does not fit
   * in memory, or MPI_COMM_NULL. */
  MARCHKIT_MPI_INVALID_ARGUMENT = 1,
  /* A type that the function does not take, an inter-communicator, or more than 131072
   * ranks. */
  MARCHKIT_MPI_UNSUPPORTED = 2,
  /* The ranks disagree on the function, the reduction, the type or the lengths. */
  MARCHKIT_MPI_MISMATCH = 3,
  MARCHKIT_MPI_OUT_OF_MEMORY = 4,
  /* MPI is not yet initialised, or already finalised. */
  MARCHKIT_MPI_NOT_RUNNING = 5,
  /* MPI reported an error on this rank, or a rank of this machine has ended. `out` may be
   * half written, and other ranks may still be waiting. */
  MARCHKIT_MPI_FAILED = 6
} marchkit_mpi_status;

typedef enum { MARCHKIT_MPI_SUM = 0, MARCHKIT_MPI_AVERAGE = 1 } marchkit_mpi_reduction;

/* Folds the ranks' arrays in rank order, exactly as marchkit_reduce would. A sum takes
 * any type. An average takes floating types: it divides the total by the number of
 * ranks, for 16-bit types in f32, and only then rounds it to `type`. */
marchkit_mpi_status marchkit_mpi_allreduce(marchkit_mpi_reduction reduction, marchkit_type type,
                                           void* out, const void* in, size_t n, MPI_Comm comm);

/* Combines each of the tensors that lie end to end in the buffers, for floating types.
 * Tensor i has lengths[i] elements. Ranks 0 and 1, 2 and 3 and so on are combined as by
 * marchkit_adasum, then those results likewise, until one is left. One that has no
 * partner goes on unchanged, so five ranks give (((0 1) (2 3)) 4). */
marchkit_mpi_status marchkit_mpi_adasum(marchkit_type type, void* out, const void* in,
                                        const size_t* lengths, size_t tensor_count, MPI_Comm comm);

/* Give the datatype for MARCHKIT_F16 or MARCHKIT_BF16, and an operation on both, for use
 * with MPI's own reductions. Those round after each pair, in an order that MPI chooses.
 * These calls are not collective. The handles last until MPI_Finalize: do not free them.
 * An operation that meets any other datatype has no way to fail, and aborts the job. */
marchkit_mpi_status marchkit_mpi_datatype(marchkit_type type, MPI_Datatype* datatype);
marchkit_mpi_status marchkit_mpi_op(marchkit_op op, MPI_Op* mpi_op);

/* Describes this thread's latest error for people, or is "" if there has been none. The
 * next error overwrites the text. */
const char* marchkit_mpi_last_error(void);

#ifdef __cplusplus
}
#endif

#endif /* MARCHKIT_CORE_MPI_MARCHKIT_MPI_H_ */
