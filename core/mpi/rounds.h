// Divides an array among the ranks: into rounds, and each round into one slice for each rank.

#ifndef MARCHKIT_CORE_MPI_ROUNDS_H_
#define MARCHKIT_CORE_MPI_ROUNDS_H_

#include <algorithm>
#include <cstddef>

namespace marchkit::mpi {

// Everything here counts bytes.
struct Range {
  size_t begin;
  size_t end;
  size_t size() const { return end - begin; }
};

struct Round : Range {
  // The size of a slice. In the last round the last slices may be shorter, or empty.
  size_t stride;

  bool HasEqualSlices(size_t ranks) const { return size() == ranks * stride; }

  Range Slice(size_t rank) const {
    return {begin + std::min(rank * stride, size()), begin + std::min((rank + 1) * stride, size())};
  }
};

class Rounds {
 public:
  // So many that a slice is still a cache line.
  static constexpr size_t kMostRanks = 131072;

  Rounds(size_t bytes, size_t element_size, size_t ranks)
      : bytes_(bytes),
        element_size_(element_size),
        ranks_(ranks),
        round_size_(ranks * std::min(kLargestSlice, kLargestRound / ranks / kLine * kLine)) {}

  size_t count() const { return bytes_ == 0 ? 0 : IndexOf(bytes_ - 1) + 1; }
  size_t IndexOf(size_t byte) const { return byte / round_size_; }

  Round operator[](size_t index) const {
    const size_t begin = index * round_size_;
    const size_t size = std::min(round_size_, bytes_ - begin);
    return {{begin, begin + size}, (size / element_size_ + ranks_ - 1) / ranks_ * element_size_};
  }

  // Room for every rank's copy of any one slice.
  size_t scratch_size() const { return ranks_ * (*this)[0].stride; }

 private:
  static constexpr size_t kLine = 64;
  // A slice is still in the cache when it is folded, and when the result is sent.
  static constexpr size_t kLargestSlice = 512 << 10;
  static constexpr size_t kLargestRound = kMostRanks * kLine;

  size_t bytes_;
  size_t element_size_;
  size_t ranks_;
  size_t round_size_;
};

}  // namespace marchkit::mpi

#endif  // MARCHKIT_CORE_MPI_ROUNDS_H_
