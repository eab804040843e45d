#include "core/mpi/channel.h"

#include <cmath>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <new>

#include "core/collective/arguments.h"
#include "core/collective/collective.h"
#include "core/collective/cpu_processor.h"
#include "core/mpi/network.h"

namespace marchkit::mpi {
namespace {

std::mutex key_mutex;
int channel_key = MPI_KEYVAL_INVALID;

// MPI does not say when, or whether, it deletes the attributes of MPI_COMM_WORLD.
int ReleaseWorld(MPI_Comm /*self*/, int /*key*/, void* /*value*/, void* /*unused*/) {
  void* channel = nullptr;
  int found = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, channel_key, static_cast<void*>(&channel), &found);
  return found != 0 ? MPI_Comm_delete_attr(MPI_COMM_WORLD, channel_key) : MPI_SUCCESS;
}

// Makes a communicator return its errors until the end of a scope. One that is made
// from it meanwhile keeps doing so.
class ScopedErrorsReturn {
 public:
  explicit ScopedErrorsReturn(MPI_Comm comm) : comm_(comm) {
    MPI_Comm_get_errhandler(comm_, &previous_);
    MPI_Comm_set_errhandler(comm_, MPI_ERRORS_RETURN);
  }
  ScopedErrorsReturn(const ScopedErrorsReturn&) = delete;
  ScopedErrorsReturn& operator=(const ScopedErrorsReturn&) = delete;
  ~ScopedErrorsReturn() {
    MPI_Comm_set_errhandler(comm_, previous_);
    MPI_Errhandler_free(&previous_);
  }

 private:
  MPI_Comm comm_;
  MPI_Errhandler previous_ = MPI_ERRHANDLER_NULL;
};

}  // namespace

Status AtFinalize(MPI_Comm_delete_attr_function* callback) {
  int key = MPI_KEYVAL_INVALID;
  MARCHKIT_RETURN_IF_ERROR(
      MARCHKIT_CALL(MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, callback, &key, nullptr));
  MARCHKIT_RETURN_IF_ERROR(MARCHKIT_CALL(MPI_Comm_set_attr, MPI_COMM_SELF, key, nullptr));
  return MARCHKIT_CALL(MPI_Comm_free_keyval, &key);
}

Channel::Channel(MPI_Comm comm, size_t rank, size_t ranks)
    : comm_(comm),
      rank_(rank),
      ranks_(ranks),
      pointers_(reinterpret_cast<const void**>(this + 1)),
      sizes_(reinterpret_cast<int*>(pointers_ + ranks)),
      offsets_(sizes_ + ranks),
      copy_sizes_(offsets_ + ranks),
      copy_offsets_(copy_sizes_ + ranks) {}

Status Channel::Key(int& key) {
  const std::lock_guard lock(key_mutex);
  if (channel_key == MPI_KEYVAL_INVALID) {
    // A duplicate of a communicator does not inherit the channel.
    MARCHKIT_RETURN_IF_ERROR(MARCHKIT_CALL(MPI_Comm_create_keyval, MPI_COMM_NULL_COPY_FN, Destroy,
                                           &channel_key, nullptr));
    MARCHKIT_RETURN_IF_ERROR(AtFinalize(ReleaseWorld));
  }
  key = channel_key;
  return MARCHKIT_MPI_OK;
}

Status Channel::Of(MPI_Comm user, Channel*& channel) {
  MARCHKIT_RETURN_IF_ERROR(CheckRunning());
  if (user == MPI_COMM_NULL) {
    return Fail(MARCHKIT_MPI_INVALID_ARGUMENT, "the communicator is MPI_COMM_NULL");
  }
  int key = MPI_KEYVAL_INVALID;
  MARCHKIT_RETURN_IF_ERROR(Key(key));
  int found = 0;
  MARCHKIT_RETURN_IF_ERROR(
      MARCHKIT_CALL(MPI_Comm_get_attr, user, key, static_cast<void*>(&channel), &found));
  return found != 0 ? MARCHKIT_MPI_OK : Create(user, key, channel);
}

Status Channel::Create(MPI_Comm user, int key, Channel*& channel) {
  const ScopedErrorsReturn errors_return(user);
  int inter = 0;
  int rank = 0;
  int size = 0;
  MARCHKIT_RETURN_IF_ERROR(MARCHKIT_CALL(MPI_Comm_test_inter, user, &inter));
  MARCHKIT_RETURN_IF_ERROR(MARCHKIT_CALL(MPI_Comm_rank, user, &rank));
  MARCHKIT_RETURN_IF_ERROR(MARCHKIT_CALL(MPI_Comm_size, user, &size));
  if (inter != 0) {
    return Fail(MARCHKIT_MPI_UNSUPPORTED,
                "an inter-communicator has no rank order: join it with MPI_Intercomm_merge");
  }
  const size_t ranks = size;
  if (ranks > Rounds::kMostRanks) {
    return Fail(MARCHKIT_MPI_UNSUPPORTED, "%zu ranks are more than the limit of %zu", ranks,
                Rounds::kMostRanks);
  }

  // A rank without memory stays out of the new communicator, and so all the others learn of
  // it. A split, unlike a duplicate, also does not run the user's attribute callbacks.
  collective::Memory memory =
      collective::Allocate(sizeof(Channel) + ranks * (sizeof(void*) + 4 * sizeof(int)));
  MPI_Comm comm = MPI_COMM_NULL;
  MARCHKIT_RETURN_IF_ERROR(
      MARCHKIT_CALL(MPI_Comm_split, user, memory ? 0 : MPI_UNDEFINED, rank, &comm));
  int joined = 0;
  if (comm != MPI_COMM_NULL) MPI_Comm_size(comm, &joined);
  if (joined != size) {
    if (comm != MPI_COMM_NULL) MPI_Comm_free(&comm);
    return Fail(MARCHKIT_MPI_OUT_OF_MEMORY, "%s rank is out of memory",
                memory ? "another" : "this");
  }

  channel = new (memory.release()) Channel(comm, rank, ranks);
  Status status = collective::WithoutExceptions([&] { return channel->TrySharing(); });
  if (status == MARCHKIT_MPI_OK) status = MARCHKIT_CALL(MPI_Comm_set_attr, user, key, channel);
  if (status != MARCHKIT_MPI_OK) Destroy(user, key, channel, nullptr);
  return status;
}

int Channel::Destroy(MPI_Comm /*user*/, int /*key*/, void* value, void* /*unused*/) {
  auto* channel = static_cast<Channel*>(value);
  const int code = MPI_Comm_free(&channel->comm_);
  channel->~Channel();
  std::free(value);
  return code;
}

Status Channel::TrySharing() {
  MPI_Comm machine = MPI_COMM_NULL;
  MARCHKIT_RETURN_IF_ERROR(
      MARCHKIT_CALL(MPI_Comm_split_type, comm_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
  int here = 0;
  MPI_Comm_size(machine, &here);
  MPI_Comm_free(&machine);
  if (static_cast<size_t>(here) != ranks_) return MARCHKIT_MPI_OK;
  collective::Communicator& communicator = shared_.emplace();
  MARCHKIT_RETURN_IF_ERROR(communicator.Over(std::make_unique<Network>(comm_, rank_, ranks_),
                                             collective::Seconds(INFINITY)));
  if (communicator.local_ranks() != ranks_ || ranks_ == 1) shared_.reset();
  return MARCHKIT_MPI_OK;
}

Status Channel::Run(Status own, const collective::Call& call, void* out, const void* in) {
  if (shared_) return shared_->Run(own, call, out, in);
  collective::CpuProcessor processor;
  const collective::Group group = {*this, processor, {pointers_, ranks_}};
  if (own == MARCHKIT_MPI_OK) own = collective::CheckCall(call, out, in);
  if (own == MARCHKIT_MPI_OK) own = scratch_.Reserve(collective::ScratchSize(group, call));
  collective::Agreement all(rank_, collective::Proposal::Of(own, call));
  MARCHKIT_RETURN_IF_ERROR(
      MARCHKIT_CALL(MPI_Allreduce, MPI_IN_PLACE, &all, all.kWords, MPI_INT64_T, MPI_MAX, comm_));
  MARCHKIT_RETURN_IF_ERROR(all.Verdict(own));
  return collective::Run(group, call, out, in, scratch_.get());
}

void Channel::Describe(const Round& round) {
  for (size_t rank = 0; rank < ranks_; ++rank) {
    sizes_[rank] = static_cast<int>(round.Slice(rank).size());
    offsets_[rank] = static_cast<int>(round.Slice(rank).begin - round.begin);
  }
}

Status Channel::Scatter(const Round& round, const std::byte* array, std::byte* copies) {
  Describe(round);
  for (size_t rank = 0; rank < ranks_; ++rank) {
    copy_sizes_[rank] = sizes_[rank_];
    copy_offsets_[rank] = static_cast<int>(rank * round.stride);
  }
  sizes_[rank_] = copy_sizes_[rank_] = 0;
  return MARCHKIT_CALL(MPI_Alltoallv, array + round.begin, sizes_, offsets_, MPI_BYTE, copies,
                       copy_sizes_, copy_offsets_, MPI_BYTE, comm_);
}

Status Channel::Gather(const Round& round, std::byte* array) {
  // MPICH is faster when it knows that the slices are equal.
  if (round.HasEqualSlices(ranks_)) {
    return MARCHKIT_CALL(MPI_Allgather, MPI_IN_PLACE, 0, MPI_BYTE, array + round.begin,
                         static_cast<int>(round.stride), MPI_BYTE, comm_);
  }
  Describe(round);
  return MARCHKIT_CALL(MPI_Allgatherv, MPI_IN_PLACE, 0, MPI_BYTE, array + round.begin, sizes_,
                       offsets_, MPI_BYTE, comm_);
}

}  // namespace marchkit::mpi
