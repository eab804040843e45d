// The ranks that the cases for every transport run on. Every rank runs every case, so a case must
// not return early on some ranks only: they use EXPECT, never ASSERT.

#ifndef MARCHKIT_TESTS_CORE_COLLECTIVE_WORLD_H_
#define MARCHKIT_TESTS_CORE_COLLECTIVE_WORLD_H_

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "marchkit_collective.h"
#include "tests/core/reference.h"

namespace marchkit::test {

using Bytes = std::vector<std::byte>;

// forked_world.cc defines these for the groups, and ../mpi/world.cc for MPI.

int Rank();
int Ranks();

// Each returns its status.
int Allreduce(marchkit_group_reduction reduction, marchkit_type type, void* out, const void* in,
              size_t n);
int Adasum(marchkit_type type, void* out, const void* in, const size_t* lengths, size_t count);

// The same ranks, as marchkit_group_join groups them.
marchkit_group* PlainGroup();

// Collective. Unlike SameBits, it compares the bits of NaNs too.
testing::AssertionResult SameOnEveryRank(const Bytes& bytes);

inline bool IsLast() { return Rank() == Ranks() - 1; }

// Returns RandomElements for each rank. All ranks get the same answer.
inline std::vector<Elements> RandomInputs(marchkit_type type, size_t n, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Elements> inputs(Ranks());
  for (Elements& input : inputs) input = RandomElements(type, n, random);
  return inputs;
}

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_CORE_COLLECTIVE_WORLD_H_
