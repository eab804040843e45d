#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "tests/core/mpi/world.h"

namespace {

std::atomic<bool> out_of_memory;
std::atomic<size_t> allocated;
std::string broken_function;

}  // namespace

// The linker sends the library's allocations here.
extern "C" void* __real_aligned_alloc(size_t alignment, size_t size);
extern "C" void* __wrap_aligned_alloc(size_t alignment, size_t size) {
  allocated += size;
  return out_of_memory ? nullptr : __real_aligned_alloc(alignment, size);
}

// Through MPI's profiling interface, these spoil an argument. MPI itself raises the error.
int MPI_Allgather(const void* in, int in_count, MPI_Datatype in_type, void* out, int count,
                  MPI_Datatype type, MPI_Comm comm) {
  return PMPI_Allgather(in, in_count, in_type, out, broken_function == __func__ ? -1 : count, type,
                        comm);
}

int MPI_Comm_split(MPI_Comm comm, int color, int key, MPI_Comm* result) {
  return PMPI_Comm_split(comm, color, key, broken_function == __func__ ? nullptr : result);
}

namespace marchkit::test {
namespace {

// After each case nothing has been written, and the communicator works.
class Errors : public testing::Test {
 protected:
  void TearDown() override {
    out_of_memory = false;
    broken_function.clear();
    EXPECT_EQ(buffer_, std::vector<float>(kLength, 1));
    EXPECT_TRUE(Works(comm_.get()));
  }

  float* data() { return buffer_.data(); }

  marchkit_mpi_status Sum(void* out, const void* in, size_t n, marchkit_type type = MARCHKIT_F32) {
    return marchkit_mpi_allreduce(MARCHKIT_MPI_SUM, type, out, in, n, comm_.get());
  }

  marchkit_mpi_status Average(marchkit_type type) {
    return marchkit_mpi_allreduce(MARCHKIT_MPI_AVERAGE, type, data(), data(), 10, comm_.get());
  }

  marchkit_mpi_status Adasum(const std::vector<size_t>& lengths,
                             marchkit_type type = MARCHKIT_F32) {
    return marchkit_mpi_adasum(type, data(), data(), lengths.data(), lengths.size(), comm_.get());
  }

  // The last rank has its own message, and the others name that rank.
  static testing::AssertionResult LastFailed(marchkit_mpi_status actual,
                                             marchkit_mpi_status expected, const char* text) {
    return Failed(actual, expected, IsLast() ? text : "rank " + std::to_string(Ranks() - 1));
  }

  static constexpr size_t kLength = 1000;
  std::vector<float> buffer_ = std::vector<float>(kLength, 1);
  FreshComm comm_;
};

TEST_F(Errors, OneBadArgumentFailsEveryRank) {
  constexpr marchkit_mpi_status kInvalid = MARCHKIT_MPI_INVALID_ARGUMENT;
  const bool last = IsLast();
  EXPECT_TRUE(LastFailed(Sum(last ? nullptr : data(), data(), 10), kInvalid, "`out` is null"));
  EXPECT_TRUE(LastFailed(Sum(data(), last ? nullptr : data(), 10), kInvalid, "`in` is null"));
  EXPECT_TRUE(LastFailed(Sum(last ? MPI_IN_PLACE : data(), data(), 10), kInvalid, "comes before"));
  EXPECT_TRUE(LastFailed(Sum(data(), data() + (last ? 9 : 10), 10), kInvalid, "overlap"));
  EXPECT_TRUE(LastFailed(Sum(data() + (last ? 9 : 10), data(), 10), kInvalid, "overlap"));
  EXPECT_TRUE(LastFailed(Sum(data(), data(), last ? SIZE_MAX / 4 : 10), kInvalid, "do not fit"));
  EXPECT_TRUE(LastFailed(Adasum({last ? SIZE_MAX : 1, 2}), kInvalid, "do not fit"));
  EXPECT_TRUE(LastFailed(
      marchkit_mpi_adasum(MARCHKIT_F32, data(), data(), nullptr, last ? 1 : 0, comm_.get()),
      kInvalid, "`lengths` is null"));
  const marchkit_type type = last ? MARCHKIT_I32 : MARCHKIT_F32;
  EXPECT_TRUE(LastFailed(Average(type), MARCHKIT_MPI_UNSUPPORTED, "floating type, not i32"));
  EXPECT_TRUE(LastFailed(Adasum({10}, type), MARCHKIT_MPI_UNSUPPORTED, "floating type, not i32"));
}

TEST_F(Errors, TheFirstRankWithAnErrorSetsTheStatus) {
  EXPECT_EQ(Rank() == 0 ? Average(MARCHKIT_U8) : Sum(nullptr, data(), 10),
            MARCHKIT_MPI_UNSUPPORTED);
}

TEST_F(Errors, NoElementsNeedNoBuffers) {
  EXPECT_EQ(Sum(nullptr, nullptr, 0), MARCHKIT_MPI_OK);
  EXPECT_EQ(marchkit_mpi_adasum(MARCHKIT_F16, nullptr, nullptr, nullptr, 0, comm_.get()),
            MARCHKIT_MPI_OK);
}

TEST_F(Errors, RanksThatDisagreeAllLearnOfIt) {
  if (Ranks() == 1) GTEST_SKIP() << "it takes two";
  constexpr marchkit_mpi_status kMismatch = MARCHKIT_MPI_MISMATCH;
  const bool last = IsLast();
  EXPECT_TRUE(Failed(Sum(data(), data(), last ? 11 : 10), kMismatch, "from 10 to 11 elements"));
  EXPECT_TRUE(Failed(Sum(data(), data(), last ? 0 : 10), kMismatch, "from 0 to 10 elements"));
  EXPECT_TRUE(
      Failed(Average(last ? MARCHKIT_F16 : MARCHKIT_BF16), kMismatch, "f16 and others bf16"));
  EXPECT_TRUE(Failed(last ? Average(MARCHKIT_F32) : Sum(data(), data(), 10), kMismatch,
                     "a sum and others for an average"));
  EXPECT_TRUE(Failed(last ? Adasum({10}) : Sum(data(), data(), 10), kMismatch, "Adasum"));
  EXPECT_TRUE(Failed(last ? Adasum({3, 7}) : Adasum({7, 3}), kMismatch, "tensors differ"));
  EXPECT_TRUE(Failed(last ? Adasum({0, 10}) : Adasum({10}), kMismatch, "tensors differ"));
}

TEST_F(Errors, OneRankWithoutMemoryFailsEveryRank) {
  out_of_memory = IsLast();
  EXPECT_TRUE(Failed(Sum(data(), data(), 10), MARCHKIT_MPI_OUT_OF_MEMORY, "out of memory"));

  // Now the private communicator exists, and only the scratch is missing.
  out_of_memory = false;
  EXPECT_TRUE(Works(comm_.get()));
  out_of_memory = IsLast();
  EXPECT_TRUE(LastFailed(Sum(data(), data(), kLength), MARCHKIT_MPI_OUT_OF_MEMORY, "scratch"));
  EXPECT_TRUE(LastFailed(Adasum({kLength}), MARCHKIT_MPI_OUT_OF_MEMORY, "scratch"));
}

TEST_F(Errors, ScratchDoesNotGrowWithTheLength) {
  std::vector<float> large(8 << 20);
  const std::vector<size_t> lengths(large.size() / 512, 512);
  allocated = 0;
  EXPECT_EQ(marchkit_mpi_adasum(MARCHKIT_F32, large.data(), large.data(), lengths.data(),
                                lengths.size(), comm_.get()),
            MARCHKIT_MPI_OK);
  EXPECT_EQ(Sum(large.data(), large.data(), large.size()), MARCHKIT_MPI_OK);
  EXPECT_GT(allocated, 0u);
  EXPECT_LT(allocated, size_t{512 << 10} * Ranks() + (256 << 10));
}

// The communicator has MPI's default handler, which would end the job.
TEST_F(Errors, ThoseOfMpiComeBackAndTheHandlerStays) {
  std::vector<float> other(Ranks());
  for (const char* function : {"MPI_Comm_split", "MPI_Allgather"}) {
    // Over shared memory MPI moves no data.
    if (function == std::string("MPI_Allgather") && Ranks() > 1 &&
        std::getenv("MARCHKIT_SHARED_MEMORY") == nullptr) {
      continue;
    }
    broken_function = function;
    EXPECT_TRUE(Failed(Sum(other.data(), other.data(), other.size()), MARCHKIT_MPI_FAILED,
                       broken_function + " failed: "));
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(comm_.get(), &handler);
    EXPECT_EQ(handler, MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
  }
}

TEST_F(Errors, TheNullCommunicatorIsRefused) {
  EXPECT_TRUE(Failed(
      marchkit_mpi_allreduce(MARCHKIT_MPI_SUM, MARCHKIT_F32, data(), data(), 1, MPI_COMM_NULL),
      MARCHKIT_MPI_INVALID_ARGUMENT, "MPI_COMM_NULL"));
}

TEST_F(Errors, AnInterCommunicatorIsRefused) {
  if (Ranks() == 1) GTEST_SKIP() << "it takes two";
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm inter = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, Rank() % 2, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - Rank() % 2, 0, &inter);
  EXPECT_TRUE(
      Failed(marchkit_mpi_allreduce(MARCHKIT_MPI_SUM, MARCHKIT_F32, data(), data(), 1, inter),
             MARCHKIT_MPI_UNSUPPORTED, "inter-communicator"));
  EXPECT_TRUE(Works(half));
  MPI_Comm_free(&inter);
  MPI_Comm_free(&half);
}

TEST(Communicator, ADuplicateOutlivesItsOriginal) {
  MPI_Comm duplicate = MPI_COMM_NULL;
  {
    const FreshComm original;
    EXPECT_TRUE(Works(original.get()));
    MPI_Comm_dup(original.get(), &duplicate);
  }
  EXPECT_TRUE(Works(duplicate));
  MPI_Comm_free(&duplicate);
}

TEST(Communicator, FreeingOneFreesThePrivateOne) {
  // The Fortran handle of a freed communicator is given out again.
  const auto next_two_handles = [] {
    const FreshComm first, second;
    return std::max(MPI_Comm_c2f(first.get()), MPI_Comm_c2f(second.get()));
  };
  const MPI_Fint before = next_two_handles();
  for (int i = 0; i < 10; ++i) EXPECT_TRUE(Works(FreshComm().get()));
  EXPECT_LT(next_two_handles(), before + 5);
}

}  // namespace
}  // namespace marchkit::test
