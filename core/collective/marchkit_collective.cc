#include "core/collective/marchkit_collective.h"

#include "core/collective/arguments.h"
#include "core/collective/communicator.h"
#include "core/collective/errors.h"
#include "core/collective/handle.h"

// A name with C linkage means the same function in any namespace.
namespace marchkit::collective {
namespace {

marchkit_group_status RunOn(marchkit_group* group, Status own, const Call& call, void* out,
                            const void* in) {
  return static_cast<marchkit_group_status>(
      group == nullptr ? Fail(MARCHKIT_GROUP_INVALID_ARGUMENT, "`group` is null")
                       : group->communicator.Run(own, call, out, in));
}

}  // namespace

extern "C" {

marchkit_group_status marchkit_group_join(marchkit_group** group, const char* name, int rank,
                                          int ranks, double timeout_seconds) {
  return MakeGroup(group, [&](Communicator& communicator) {
    return communicator.Join(name == nullptr ? "" : name, rank, ranks, Seconds(timeout_seconds));
  });
}

marchkit_group_status marchkit_group_allreduce(marchkit_group_reduction reduction,
                                               marchkit_type type, void* out, const void* in,
                                               size_t n, marchkit_group* group) {
  const Status own = static_cast<unsigned>(reduction) <= MARCHKIT_GROUP_AVERAGE
                         ? 0
                         : Fail(MARCHKIT_GROUP_INVALID_ARGUMENT,
                                "%d is not a marchkit_group_reduction", reduction);
  const Job job = reduction == MARCHKIT_GROUP_SUM ? Job::kSum : Job::kAverage;
  return RunOn(group, own, {job, type, n}, out, in);
}

marchkit_group_status marchkit_group_adasum(marchkit_type type, void* out, const void* in,
                                            const size_t* lengths, size_t tensor_count,
                                            marchkit_group* group) {
  Call call = {Job::kAdasum, type, 0};
  const Status own = SetLengths(call, lengths, tensor_count);
  return RunOn(group, own, call, out, in);
}

int marchkit_group_local_ranks(const marchkit_group* group) {
  return group == nullptr ? 0 : static_cast<int>(group->communicator.local_ranks());
}

void marchkit_group_free(marchkit_group* group) { delete group; }

const char* marchkit_group_last_error() { return LastError(); }

}  // extern "C"
}  // namespace marchkit::collective
