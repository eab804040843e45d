#include "tests/core/mpi/world.h"

#include <cstdlib>
#include <string>

#include "tests/core/collective/processes.h"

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

int Rank() { return Rank(MPI_COMM_WORLD); }
int Ranks() { return Ranks(MPI_COMM_WORLD); }

int Allreduce(marchkit_group_reduction reduction, marchkit_type type, void* out, const void* in,
              size_t n) {
  return marchkit_mpi_allreduce(
      reduction == MARCHKIT_GROUP_SUM ? MARCHKIT_MPI_SUM : MARCHKIT_MPI_AVERAGE, type, out,
      in == out && n % 2 == 1 ? MPI_IN_PLACE : in, n, MPI_COMM_WORLD);
}

int Adasum(marchkit_type type, void* out, const void* in, const size_t* lengths, size_t count) {
  return marchkit_mpi_adasum(type, out, in == out ? MPI_IN_PLACE : in, lengths, count,
                             MPI_COMM_WORLD);
}

marchkit_group* PlainGroup() {
  static marchkit_group* group = nullptr;
  if (group == nullptr) {
    std::string name = UniqueName();
    MPI_Bcast(name.data(), static_cast<int>(name.size()), MPI_CHAR, 0, MPI_COMM_WORLD);
    EXPECT_EQ(marchkit_group_join(&group, name.c_str(), Rank(), Ranks(), 100), 0);
  }
  return group;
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

class World : public testing::Environment {
  void SetUp() override {
    int threads = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &threads);
    if (Rank() != 0) ReportOnlyFailures(Rank());
  }

  void TearDown() override { MPI_Finalize(); }
};

const testing::Environment* const world = testing::AddGlobalTestEnvironment(new World);

}  // namespace
}  // namespace marchkit::test
