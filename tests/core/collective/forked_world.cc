// Runs every case on $RANKS processes, which Connect makes a group.

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <string>
#include <string_view>

#include "tests/core/collective/connect.h"
#include "tests/core/collective/processes.h"
#include "tests/core/collective/world.h"

namespace marchkit::test {
namespace {

// The ranks compare their results here, by no code of the library's.
struct Board {
  pthread_barrier_t barrier;
  size_t hash_of_first;
};

Board* board;
int own_rank;
marchkit_group* group;
marchkit_group* plain_group;

int RunRank(const std::string& name, int rank) {
  constexpr double kTimeout = 200;
  own_rank = rank;
  if (rank != 0) ReportOnlyFailures(rank);
  // This comes first, since Connect may move the process to another machine.
  if (marchkit_group_join(&plain_group, (name + " plain").c_str(), rank, Ranks(), kTimeout))
    return 1;
  group = Connect(name, rank, Ranks(), kTimeout);
  const int status = group == nullptr ? 1 : RUN_ALL_TESTS();
  pthread_barrier_wait(&board->barrier);
  marchkit_group_free(group);
  return status;
}

}  // namespace

int Rank() { return own_rank; }
int Ranks() { return std::stoi(std::getenv("RANKS")); }
marchkit_group* PlainGroup() { return plain_group; }

int Allreduce(marchkit_group_reduction reduction, marchkit_type type, void* out, const void* in,
              size_t n) {
  return marchkit_group_allreduce(reduction, type, out, in, n, group);
}

int Adasum(marchkit_type type, void* out, const void* in, const size_t* lengths, size_t count) {
  return marchkit_group_adasum(type, out, in, lengths, count, group);
}

testing::AssertionResult SameOnEveryRank(const Bytes& bytes) {
  const size_t hash =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  if (Rank() == 0) board->hash_of_first = hash;
  pthread_barrier_wait(&board->barrier);
  const bool same = hash == board->hash_of_first;
  pthread_barrier_wait(&board->barrier);
  return testing::AssertionResult(same) << "rank " << Rank() << " differs from rank 0";
}

}  // namespace marchkit::test

int main(int argc, char** argv) {
  namespace test = marchkit::test;
  // Every rank would try to remove this one file. A rank that exits early shows in its status.
  unsetenv("TEST_PREMATURE_EXIT_FILE");
  testing::InitGoogleTest(&argc, argv);
  test::board = static_cast<test::Board*>(mmap(nullptr, sizeof(test::Board), PROT_READ | PROT_WRITE,
                                               MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  pthread_barrierattr_t shared;
  pthread_barrierattr_init(&shared);
  pthread_barrierattr_setpshared(&shared, PTHREAD_PROCESS_SHARED);
  pthread_barrier_init(&test::board->barrier, &shared, test::Ranks());
  const std::string name = test::UniqueName();
  const auto statuses =
      test::Fork(test::Ranks(), [&](int rank) { return test::RunRank(name, rank); });
  return std::ranges::count(statuses, 0) == test::Ranks() ? 0 : 1;
}
