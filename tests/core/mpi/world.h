// What the cases for MPI share, beside ../collective/world.h.

#ifndef MARCHKIT_TESTS_CORE_MPI_WORLD_H_
#define MARCHKIT_TESTS_CORE_MPI_WORLD_H_

#include <string_view>

#include "gtest/gtest.h"
#include "marchkit_mpi.h"
#include "tests/core/collective/world.h"

namespace marchkit::test {

int Rank(MPI_Comm comm);
int Ranks(MPI_Comm comm);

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
