// Each rank collects all the ranks' copies of its own slices, in the room that `out` has.
// It then runs the whole tree of pairs on those. Between the levels of the tree only dot
// products and norms travel, so the data is exchanged twice, as in an allreduce.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "core/adasum_combine.h"
#include "core/mpi/allreduce.h"
#include "core/mpi/arguments.h"
#include "core/mpi/channel.h"
#include "core/mpi/errors.h"
#include "core/mpi/rounds.h"

namespace marchkit::mpi {
namespace {

// Of one tensor and one pair, in the order of marchkit_dot_norms.
struct Sums {
  double dot, a_norm, b_norm;
};

class Adasum {
 public:
  Adasum(Channel& channel, const Call& call, void* out, std::span<const size_t> lengths)
      : channel_(channel),
        type_(call.type),
        out_(static_cast<std::byte*>(out)),
        lengths_(lengths),
        rounds_(RoundsOf(channel, call)),
        batch_size_(std::min(lengths.size(), std::max<size_t>(1, kSumsAtOnce / MostPairs()))) {}

  // The scratch holds the sums of a batch, the scratch of their allreduce, and one round.
  size_t scratch_size() const { return RoundOffset() + rounds_.scratch_size(); }

  Status Run(const void* in) {
    MARCHKIT_RETURN_IF_ERROR(Collect(static_cast<const std::byte*>(in)));
    size_t begin = 0;
    for (size_t first = 0; first < lengths_.size(); first += batch_size_) {
      const auto batch = lengths_.subspan(first, std::min(batch_size_, lengths_.size() - first));
      for (size_t distance = 1; distance < channel_.ranks(); distance *= 2) {
        MARCHKIT_RETURN_IF_ERROR(CombineLevel(begin, batch, distance));
      }
      for (const size_t length : batch) begin += length * ElementSize(type_);
    }
    return Distribute();
  }

 private:
  // Tensors go in batches, so that the scratch does not grow with their number.
  static constexpr size_t kSumsAtOnce = 4096;

  static Call AllreduceOf(size_t sums) { return {Job::kSum, MARCHKIT_F64, 3 * sums}; }

  size_t MostPairs() const { return std::max<size_t>(1, channel_.ranks() / 2); }
  size_t MostSums() const { return batch_size_ * MostPairs(); }
  size_t RoundOffset() const {
    return MostSums() * sizeof(Sums) + RoundsOf(channel_, AllreduceOf(MostSums())).scratch_size();
  }

  // Returns where the copies of this rank's slice are, `stride` apart. Only the last round
  // can have unequal slices, whose copies may not fit in its part of `out`.
  std::byte* Copies(const Round& round) const {
    const bool fit = round.HasEqualSlices(channel_.ranks());
    return fit ? out_ + round.begin : channel_.scratch() + RoundOffset();
  }

  Status Collect(const std::byte* in) {
    for (size_t index = 0; index < rounds_.count(); ++index) {
      const Round round = rounds_[index];
      const Range own = round.Slice(channel_.rank());
      std::byte* copies = in == out_ ? channel_.scratch() + RoundOffset() : Copies(round);
      MARCHKIT_RETURN_IF_ERROR(channel_.Scatter(round, in, copies));
      std::memcpy(copies + channel_.rank() * round.stride, in + own.begin, own.size());
      if (copies != Copies(round)) std::memcpy(Copies(round), copies, round.size());
    }
    return MARCHKIT_MPI_OK;
  }

  // Calls visit(sums, a, b, n) for each piece of the batch that this rank has, and for each
  // pair of copies that are `distance` apart. Returns the number of sums.
  template <typename Visitor>
  size_t ForEachPair(size_t begin, std::span<const size_t> batch, size_t distance,
                     Visitor visit) const {
    const size_t pairs = (channel_.ranks() + distance - 1) / (2 * distance);
    auto* sums = reinterpret_cast<Sums*>(channel_.scratch());
    for (const size_t length : batch) {
      const size_t end = begin + length * ElementSize(type_);
      for (size_t index = rounds_.IndexOf(begin); begin < end; ++index) {
        const Round round = rounds_[index];
        const Range own = round.Slice(channel_.rank());
        const Range piece = {std::max(begin, own.begin), std::min(end, own.end)};
        for (size_t pair = 0; pair < pairs && piece.begin < piece.end; ++pair) {
          std::byte* a =
              Copies(round) + 2 * pair * distance * round.stride + (piece.begin - own.begin);
          visit(sums[pair], a, a + distance * round.stride, piece.size() / ElementSize(type_));
        }
        begin = std::min(end, round.end);
      }
      sums += pairs;
    }
    return pairs * batch.size();
  }

  // Leaves the result of each pair in its first copy.
  Status CombineLevel(size_t begin, std::span<const size_t> batch, size_t distance) {
    std::byte* table = channel_.scratch();
    std::memset(table, 0, MostSums() * sizeof(Sums));
    const size_t count =
        ForEachPair(begin, batch, distance, [&](Sums& sums, void* a, void* b, size_t n) {
          double part[3];
          marchkit_dot_norms(type_, a, b, n, part);
          sums = {sums.dot + part[0], sums.a_norm + part[1], sums.b_norm + part[2]};
        });
    MARCHKIT_RETURN_IF_ERROR(
        Allreduce(channel_, AllreduceOf(count), table, table, table + MostSums() * sizeof(Sums)));
    ForEachPair(begin, batch, distance, [&](const Sums& sums, void* a, void* b, size_t n) {
      internal::AdasumCombine(type_, a, a, b, n, sums.dot, sums.a_norm, sums.b_norm);
    });
    return MARCHKIT_MPI_OK;
  }

  Status Distribute() {
    for (size_t index = 0; index < rounds_.count(); ++index) {
      const Round round = rounds_[index];
      const Range own = round.Slice(channel_.rank());
      std::memmove(out_ + own.begin, Copies(round), own.size());
      MARCHKIT_RETURN_IF_ERROR(channel_.Gather(round, out_));
    }
    return MARCHKIT_MPI_OK;
  }

  Channel& channel_;
  marchkit_type type_;
  std::byte* out_;
  std::span<const size_t> lengths_;
  Rounds rounds_;
  size_t batch_size_;
};

// Completes `call` from the lengths.
Status CheckAndReserve(Channel& channel, Call& call, void* out, const void* in,
                       const size_t* lengths, size_t tensor_count) {
  if (lengths == nullptr && tensor_count > 0) {
    return Fail(MARCHKIT_MPI_INVALID_ARGUMENT, "`lengths` is null");
  }
  for (const size_t length : std::span(lengths, tensor_count)) {
    if (__builtin_add_overflow(call.n, length, &call.n)) {
      return Fail(MARCHKIT_MPI_INVALID_ARGUMENT, "the tensors together do not fit in memory");
    }
    const uint64_t product = (call.lengths_hash + length + 1) * 0x9e3779b97f4a7c15;
    call.lengths_hash = product ^ product >> 29;
  }
  MARCHKIT_RETURN_IF_ERROR(CheckCall(call, out, in));
  return channel.Reserve(Adasum(channel, call, out, {lengths, tensor_count}).scratch_size());
}

}  // namespace
}  // namespace marchkit::mpi

marchkit_mpi_status marchkit_mpi_adasum(marchkit_type type, void* out, const void* in,
                                        const size_t* lengths, size_t tensor_count, MPI_Comm comm) {
  namespace mpi = marchkit::mpi;
  mpi::Channel* channel = nullptr;
  MARCHKIT_RETURN_IF_ERROR(mpi::Channel::Of(comm, channel));
  if (in == MPI_IN_PLACE) in = out;
  mpi::Call call = {mpi::Job::kAdasum, type, 0};
  const mpi::Status own = mpi::CheckAndReserve(*channel, call, out, in, lengths, tensor_count);
  MARCHKIT_RETURN_IF_ERROR(mpi::Agree(*channel, own, call));
  return mpi::Adasum(*channel, call, out, {lengths, tensor_count}).Run(in);
}
