// What is particular to marchkit_group_join's groups.

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "marchkit_collective.h"
#include "tests/core/collective/processes.h"

namespace marchkit::test {
namespace {

using namespace std::chrono_literals;

testing::AssertionResult Failed(marchkit_group_status actual, marchkit_group_status expected,
                                const char* text) {
  const std::string message = marchkit_group_last_error();
  return testing::AssertionResult(actual == expected && message.find(text) != message.npos)
         << "status " << actual << ": " << message;
}

class SharedMemory : public testing::Test {
 protected:
  marchkit_group_status Join(int rank, int ranks, double timeout = INFINITY) {
    return marchkit_group_join(&group_, name_.c_str(), rank, ranks, timeout);
  }

  static marchkit_group_status Sum(marchkit_group* group, int ranks, size_t n = 1) {
    std::vector<float> data(n, 1);
    const auto status = marchkit_group_allreduce(MARCHKIT_GROUP_SUM, MARCHKIT_F32, data.data(),
                                                 data.data(), n, group);
    if (status == 0) EXPECT_TRUE(data == std::vector<float>(n, ranks));
    return status;
  }

  std::string name_ = UniqueName();
  marchkit_group* group_ = nullptr;
};

TEST_F(SharedMemory, JoinRefusesBadArguments) {
  constexpr marchkit_group_status kInvalid = MARCHKIT_GROUP_INVALID_ARGUMENT;
  EXPECT_TRUE(Failed(Join(2, 2), kInvalid, "no rank 2 among 2"));
  EXPECT_TRUE(Failed(Join(-1, 2), kInvalid, "no rank -1"));
  EXPECT_TRUE(Failed(Join(0, 513), MARCHKIT_GROUP_UNSUPPORTED, "limit of 512"));
  for (const double timeout : {0.0, -1.0, std::nan("")}) {
    EXPECT_TRUE(Failed(Join(0, 1, timeout), kInvalid, "above 0"));
  }
  EXPECT_TRUE(Failed(marchkit_group_join(nullptr, "a", 0, 1, 1), kInvalid, "`group` is null"));
  EXPECT_TRUE(Failed(marchkit_group_join(&group_, nullptr, 0, 1, 1), kInvalid, "has 0 bytes"));
  name_.resize(81, '%');
  EXPECT_TRUE(Failed(Join(0, 1), kInvalid, "has 81 bytes"));
  EXPECT_TRUE(Failed(Sum(group_, 1), kInvalid, "`group` is null"));
  name_.pop_back();
  EXPECT_EQ(Join(0, 1), 0);
  marchkit_group_free(group_);
}

TEST_F(SharedMemory, JoinNamesWhoIsMissing) {
  EXPECT_TRUE(Failed(Join(0, 2, 0.05), MARCHKIT_GROUP_TIMED_OUT, "rank 1 has not joined"));
  EXPECT_TRUE(Failed(Join(1, 2, 0.05), MARCHKIT_GROUP_TIMED_OUT, "rank 0 has not joined"));
}

TEST_F(SharedMemory, JoinTellsEveryRankOfAClash) {
  OnEachRank(2, [&](int rank) {
    EXPECT_TRUE(Failed(Join(rank, 2 + rank), MARCHKIT_GROUP_MISMATCH, "disagree on their number"));
  });
  OnEachRank(3, [&](int rank) {
    EXPECT_TRUE(Failed(Join(rank > 0, 3), MARCHKIT_GROUP_MISMATCH, "two processes are rank 1"));
  });
}

TEST_F(SharedMemory, ANameCanBeUsedAgainAtOnce) {
  OnEachRank(3, [&](int rank) {
    for (int i = 0; i < 20; ++i) {
      EXPECT_EQ(Join(rank, 3), 0) << marchkit_group_last_error();
      EXPECT_EQ(Sum(group_, 3), 0) << marchkit_group_last_error();
      marchkit_group_free(group_);
    }
  });
}

// There is no timeout, so this would hang.
TEST_F(SharedMemory, AKilledRankIsNoticedThoughItsChildLives) {
  const auto body = [&](int rank) {
    EXPECT_EQ(Join(rank, 2), 0);
    if (rank == 1) {
      if (fork() == 0) {
        // It lives until the other rank has left.
        while (!std::filesystem::exists(testing::TempDir() + name_))
          std::this_thread::sleep_for(5ms);
        _exit(0);
      }
      kill(getpid(), SIGKILL);
    }
    EXPECT_TRUE(Failed(Sum(group_, 2), MARCHKIT_GROUP_FAILED, "rank 1 has ended"));
    std::filesystem::create_directory(testing::TempDir() + name_);
  };
  OnEachRank(2, body, 1);
}

TEST_F(SharedMemory, AChildThatCallsAndFreesItsCopyLeavesTheGroupWhole) {
  OnEachRank(2, [&](int rank) {
    EXPECT_EQ(Join(rank, 2), 0);
    if (rank == 1) {
      OnEachRank(1, [&](int) {
        EXPECT_TRUE(Failed(Sum(group_, 2), MARCHKIT_GROUP_FAILED, "was forked from a rank"));
        marchkit_group_free(group_);
      });
      std::this_thread::sleep_for(100ms);
    }
    EXPECT_EQ(Sum(group_, 2), 0) << marchkit_group_last_error();
  });
}

TEST_F(SharedMemory, ARankThatComesAfterTheTimeoutFailsToo) {
  OnEachRank(2, [&](int rank) {
    EXPECT_EQ(Join(rank, 2, 1), 0);
    const std::string sign = testing::TempDir() + name_;
    if (rank == 0) {
      EXPECT_TRUE(Failed(Sum(group_, 2), MARCHKIT_GROUP_TIMED_OUT, "1 s for rank 1"));
      std::filesystem::create_directory(sign);
    } else {
      while (!std::filesystem::exists(sign)) std::this_thread::sleep_for(5ms);
      EXPECT_TRUE(Failed(Sum(group_, 2), MARCHKIT_GROUP_FAILED, "rank 0 has given up"));
    }
  });
}

TEST_F(SharedMemory, ThreadsCanBeRanksAndSeeOneLeave) {
  std::vector<std::jthread> threads;
  for (int rank = 0; rank < 2; ++rank) {
    threads.emplace_back([&, rank] {
      marchkit_group* group = nullptr;
      EXPECT_EQ(marchkit_group_join(&group, name_.c_str(), rank, 2, INFINITY), 0);
      if (rank == 1) std::this_thread::sleep_for(100ms);
      EXPECT_EQ(Sum(group, 2, 100000), 0) << marchkit_group_last_error();
      if (rank == 0) EXPECT_TRUE(Failed(Sum(group, 2), MARCHKIT_GROUP_FAILED, "left the group"));
      marchkit_group_free(group);
    });
  }
}

// The count of voluntary switches, unlike a time, does not depend on the machine's load.
TEST_F(SharedMemory, ARankThatWaitsSleeps) {
  OnEachRank(2, [&](int rank) {
    EXPECT_EQ(Join(rank, 2), 0);
    if (rank == 1) std::this_thread::sleep_for(1s);
    rusage before = {}, after = {};
    getrusage(RUSAGE_SELF, &before);
    EXPECT_EQ(Sum(group_, 2), 0);
    getrusage(RUSAGE_SELF, &after);
    if (rank == 0) EXPECT_GT(after.ru_nvcsw - before.ru_nvcsw, 3);
  });
}

// So it ends with its last process, no other user can find it, and /dev/shm plays no part.
TEST_F(SharedMemory, TheMemoryIsInNoFolderAndOnlyItsUsersToRead) {
  const auto memory_files = [] {
    std::vector<struct stat> found;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
      if (std::filesystem::read_symlink(entry).string().starts_with("/memfd:marchkit")) {
        stat(entry.path().c_str(), &found.emplace_back());
      }
    }
    return found;
  };
  OnEachRank(2, [&](int rank) {
    EXPECT_EQ(Join(rank, 2), 0);
    const std::vector<struct stat> files = memory_files();
    ASSERT_EQ(files.size(), 1u);
    EXPECT_EQ(files[0].st_nlink, 0u);
    EXPECT_EQ(files[0].st_mode & 0777, 0600u);
    marchkit_group_free(group_);
    EXPECT_TRUE(memory_files().empty());
  });
}

TEST_F(SharedMemory, ManyRanksHaveSmallerCells) {
  OnEachRank(40, [&](int rank) {
    EXPECT_EQ(Join(rank, 40), 0) << marchkit_group_last_error();
    for (const size_t n : {7, 204, 205, 300001}) EXPECT_EQ(Sum(group_, 40, n), 0);
  });
}

}  // namespace
}  // namespace marchkit::test
