#include <thread>
#include <vector>

#include "tests/core/mpi/world.h"

namespace marchkit::test {
namespace {

TEST(Allreduce, FoldsInTheOrderOfTheGivenCommunicator) {
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -Rank(), &reversed);
  const std::vector<Elements> inputs = RandomInputs(MARCHKIT_F32, 1000, 2);
  Bytes data = Packed(MARCHKIT_F32, inputs[Rank(reversed)]);
  EXPECT_EQ(marchkit_mpi_allreduce(MARCHKIT_MPI_SUM, MARCHKIT_F32, data.data(), data.data(), 1000,
                                   reversed),
            MARCHKIT_MPI_OK);
  EXPECT_TRUE(SameBits(MARCHKIT_F32, data.data(),
                       ReferenceReduce(MARCHKIT_SUM, MARCHKIT_F32, inputs), 1000));
  MPI_Comm_free(&reversed);
  EXPECT_TRUE(Works(MPI_COMM_SELF));
}

TEST(Allreduce, RunsInSeveralThreadsOnTheirOwnCommunicators) {
  int level = 0;
  MPI_Query_thread(&level);
  if (level != MPI_THREAD_MULTIPLE) GTEST_SKIP() << "this MPI does not allow it";
  const FreshComm comms[3];
  std::vector<std::jthread> threads;
  for (const FreshComm& comm : comms) {
    threads.emplace_back([&comm] {
      for (int i = 0; i < 10; ++i) EXPECT_TRUE(Works(comm.get()));
    });
  }
}

// A long message moves only while its sender is inside MPI, here in marchkit's wait.
TEST(Allreduce, LetsTheUsersMessagesMoveWhileItWaits) {
  const FreshComm comm;
  EXPECT_TRUE(Works(comm.get()));
  // With gaps, so that the receiver cannot take it from the sender's memory by itself.
  constexpr int kLength = 1 << 18;
  MPI_Datatype every_other = MPI_DATATYPE_NULL;
  MPI_Type_vector(kLength, 1, 2, MPI_INT, &every_other);
  MPI_Type_commit(&every_other);
  std::vector<int> sent(2 * kLength, 7), received(kLength);
  MPI_Request request = MPI_REQUEST_NULL;
  if (Rank() == 0) MPI_Isend(sent.data(), 1, every_other, Ranks() - 1, 0, comm.get(), &request);
  if (IsLast()) MPI_Recv(received.data(), kLength, MPI_INT, 0, 0, comm.get(), MPI_STATUS_IGNORE);
  EXPECT_TRUE(Works(comm.get()));
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Type_free(&every_other);
  EXPECT_EQ(received.back(), IsLast() ? 7 : 0);
}

}  // namespace
}  // namespace marchkit::test
