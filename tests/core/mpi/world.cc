#include "tests/core/mpi/world.h"

#include <cstdlib>
#include <iostream>
#include <random>

namespace marchkit::test {

int Rank(MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  return rank;
}

int Ranks(MPI_Comm comm) {
  int ranks = 0;
  MPI_Comm_size(comm, &ranks);
  return ranks;
}

std::vector<Elements> RandomInputs(marchkit_type type, size_t n, uint64_t seed, int ranks) {
  std::mt19937_64 random(seed);
  std::vector<Elements> inputs(ranks);
  for (Elements& input : inputs) input = RandomElements(type, n, random);
  return inputs;
}

testing::AssertionResult SameOnEveryRank(const Bytes& bytes) {
  Bytes first = bytes;
  MPI_Bcast(first.data(), static_cast<int>(first.size()), MPI_BYTE, 0, MPI_COMM_WORLD);
  return testing::AssertionResult(first == bytes) << "rank " << Rank() << " differs from rank 0";
}

testing::AssertionResult Failed(marchkit_mpi_status actual, marchkit_mpi_status expected,
                                std::string_view text) {
  const std::string_view message = marchkit_mpi_last_error();
  return testing::AssertionResult(actual == expected && message.find(text) != message.npos)
         << "rank " << Rank() << " has status " << actual << ": " << message;
}

testing::AssertionResult Works(MPI_Comm comm) {
  int32_t value = Rank(comm) + 1;
  const marchkit_mpi_status status =
      marchkit_mpi_allreduce(MARCHKIT_MPI_SUM, MARCHKIT_I32, &value, &value, 1, comm);
  return testing::AssertionResult(status == MARCHKIT_MPI_OK &&
                                  value == Ranks(comm) * (Ranks(comm) + 1) / 2)
         << "status " << status << ", sum " << value;
}

namespace {

// An mpiexec that does not belong to the library starts jobs of one rank, which pass.
TEST(Job, HasTheRanksThatWereAskedFor) { EXPECT_EQ(Ranks(), std::stoi(std::getenv("RANKS"))); }

class FailurePrinter : public testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (result.failed()) std::cerr << "On rank " << Rank() << ": " << result;
  }
};

class World : public testing::Environment {
  void SetUp() override {
    int threads = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &threads);
    if (Rank() == 0) return;
    // The other ranks report only their failures, and their exit status.
    testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    delete listeners.Release(listeners.default_xml_generator());
    listeners.Append(new FailurePrinter);
  }

  void TearDown() override { MPI_Finalize(); }
};

const testing::Environment* const world = testing::AddGlobalTestEnvironment(new World);

}  // namespace
}  // namespace marchkit::test
