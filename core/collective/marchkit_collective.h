/* Allreduce and Adasum among processes, over shared memory.
 *
 *   marchkit_group* group;
 *   if (marchkit_group_join(&group, "my-job", rank, ranks, 60) != MARCHKIT_GROUP_OK ||
 *       marchkit_group_allreduce(MARCHKIT_GROUP_AVERAGE, MARCHKIT_F16, gradient, gradient, n,
 *                                group) != MARCHKIT_GROUP_OK) {
 *     fprintf(stderr, "%s\n", marchkit_group_last_error());
 *     exit(1);
 *   }
 *
 * The members of a group are its ranks. marchkit_gloo.h and marchkit_ccl.h make groups that
 * span machines. Every kind of group gives every rank the bits that marchkit_mpi.h does.
 *
 * marchkit_group_allreduce and marchkit_group_adasum are collective: every rank calls them, in
 * the same order, and from one thread at a time. `n` counts elements. `in` may be `out`, as each
 * rank likes, and must otherwise not overlap it.
 *
 * The ranks first compare their arguments. If one has a bad argument or no memory, or if they
 * disagree, all return the same error, none has written to `out`, and the group can be used again.
 */

#ifndef MARCHKIT_CORE_COLLECTIVE_MARCHKIT_COLLECTIVE_H_
#define MARCHKIT_CORE_COLLECTIVE_MARCHKIT_COLLECTIVE_H_

#include <stddef.h>

#include "marchkit.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Those that marchkit_mpi_status has too have the same values there. */
typedef enum {
  MARCHKIT_GROUP_OK = 0,
  /* A null pointer, partial overlap, an unknown enum value, or a number out of its range. */
  MARCHKIT_GROUP_INVALID_ARGUMENT = 1,
  /* A type that the function does not take, or too many ranks. */
  MARCHKIT_GROUP_UNSUPPORTED = 2,
  /* The ranks disagree on the function, the reduction, the type or the lengths. */
  MARCHKIT_GROUP_MISMATCH = 3,
  MARCHKIT_GROUP_OUT_OF_MEMORY = 4,
  /* A rank has ended or has given up, or the system or the network reported an error. After this
   * and the next, `out` may be half written, and every later call on the group fails at once. */
  MARCHKIT_GROUP_FAILED = 6,
  /* This rank waited for another for longer than the group's timeout. */
  MARCHKIT_GROUP_TIMED_OUT = 7
} marchkit_group_status;

typedef enum { MARCHKIT_GROUP_SUM = 0, MARCHKIT_GROUP_AVERAGE = 1 } marchkit_group_reduction;

typedef struct marchkit_group marchkit_group;

/* Makes a group of at most 512 ranks, which run as one user on one machine and in one network
 * namespace. Each calls this with its own `rank`, counted from 0, and waits for the others.
 * `name` has 1 to 80 bytes, and tells the group from any other that the user starts meanwhile.
 * No wait, here or in a later call, is longer than `timeout_seconds`, which may be INFINITY. */
marchkit_group_status marchkit_group_join(marchkit_group** group, const char* name, int rank,
                                          int ranks, double timeout_seconds);

/* Folds the ranks' arrays in rank order, exactly as marchkit_reduce would. A sum takes any type.
 * An average takes floating types: it divides the total by the number of ranks, for 16-bit types
 * in f32, and only then rounds it to `type`. */
marchkit_group_status marchkit_group_allreduce(marchkit_group_reduction reduction,
                                               marchkit_type type, void* out, const void* in,
                                               size_t n, marchkit_group* group);

/* Combines each of the tensors that lie end to end in the buffers, for floating types. Tensor i
 * has lengths[i] elements. Ranks 0 and 1, 2 and 3 and so on are combined as by marchkit_adasum,
 * then those results likewise, until one is left. One that has no partner goes on unchanged. */
marchkit_group_status marchkit_group_adasum(marchkit_type type, void* out, const void* in,
                                            const size_t* lengths, size_t tensor_count,
                                            marchkit_group* group);

/* Returns how many ranks share memory with this one, itself included, or 0 for a null group. */
int marchkit_group_local_ranks(const marchkit_group* group);

/* Leaves the group, and waits for nobody. `group` may be null. */
void marchkit_group_free(marchkit_group* group);

/* Describes this thread's latest error for people, or is "" if there has been none. The next
 * error overwrites the text. */
const char* marchkit_group_last_error(void);

#ifdef __cplusplus
}
#endif

#endif /* MARCHKIT_CORE_COLLECTIVE_MARCHKIT_COLLECTIVE_H_ */
