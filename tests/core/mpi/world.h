// What the cases share. Every rank runs every case, so a case must not return early on
// some ranks only: they use EXPECT, never ASSERT.

#ifndef MARCHKIT_TESTS_CORE_MPI_WORLD_H_
#define MARCHKIT_TESTS_CORE_MPI_WORLD_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "gtest/gtest.h"
#include "marchkit_mpi.h"
#include "tests/core/reference.h"

namespace marchkit::test {

using Bytes = std::vector<std::byte>;

int Rank(MPI_Comm comm = MPI_COMM_WORLD);
int Ranks(MPI_Comm comm = MPI_COMM_WORLD);
inline bool IsLast() { return Rank() == Ranks() - 1; }

// Returns RandomElements for each rank. All ranks get the same answer.
std::vector<Elements> RandomInputs(marchkit_type type, size_t n, uint64_t seed,
                                   int ranks = Ranks());

// Collective. Unlike SameBits, it compares the bits of NaNs too.
testing::AssertionResult SameOnEveryRank(const Bytes& bytes);

// Checks a status, and that the message holds `text`.
testing::AssertionResult Failed(marchkit_mpi_status actual, marchkit_mpi_status expected,
                                std::string_view text);

// Collective. Checks that a small sum gives the right answer.
testing::AssertionResult Works(MPI_Comm comm);

// A duplicate of MPI_COMM_WORLD that the library has not yet seen.
class FreshComm {
 public:
  FreshComm() { MPI_Comm_dup(MPI_COMM_WORLD, &comm_); }
  FreshComm(const FreshComm&) = delete;
  FreshComm& operator=(const FreshComm&) = delete;
  ~FreshComm() { MPI_Comm_free(&comm_); }
  MPI_Comm get() const { return comm_; }

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
};

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_CORE_MPI_WORLD_H_
