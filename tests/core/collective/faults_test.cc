// What the ranks of any group see when one of them goes wrong.

#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "tests/core/collective/connect.h"
#include "tests/core/collective/processes.h"

namespace marchkit::test {
namespace {

using namespace std::chrono_literals;

constexpr int kRanks = 3;
constexpr int kLast = kRanks - 1;
constexpr double kTimeout = 3;

class Faults : public testing::Test {
 protected:
  void Start(int rank) { group_ = Connect(name_, rank, kRanks, kTimeout); }

  // Expects that the result is right, if there is one.
  marchkit_group_status Sum(size_t n, marchkit_type type = MARCHKIT_I32) {
    std::vector<int32_t> data(n, ++calls_);
    const auto status =
        marchkit_group_allreduce(MARCHKIT_GROUP_SUM, type, data.data(), data.data(), n, group_);
    if (status < MARCHKIT_GROUP_FAILED) {
      EXPECT_TRUE(data == std::vector<int32_t>(n, status == 0 ? kRanks * calls_ : calls_));
    }
    return status;
  }

  static bool Says(const char* text) {
    return std::string(marchkit_group_last_error()).find(text) != std::string::npos;
  }

  // Which of the two a rank gets depends on who notices first.
  void ExpectBrokenForGood(marchkit_group_status status) {
    EXPECT_TRUE(status == MARCHKIT_GROUP_FAILED || status == MARCHKIT_GROUP_TIMED_OUT) << status;
    EXPECT_EQ(Sum(1), MARCHKIT_GROUP_FAILED);
    EXPECT_TRUE(Says("the group failed earlier: "));
  }

  // No rank ends before those that the case leaves alive have all come here.
  void Linger(int rank, int survivors) const {
    const std::string prefix = testing::TempDir() + name_ + " done ";
    std::ofstream(prefix + std::to_string(rank)).put('\n');
    for (int other = 0; other < survivors; ++other) {
      while (!std::filesystem::exists(prefix + std::to_string(other)))
        std::this_thread::sleep_for(5ms);
    }
  }

  const std::string name_ = UniqueName();
  marchkit_group* group_ = nullptr;
  int32_t calls_ = 0;
};

TEST_F(Faults, OtherArgumentsFailEveryRankAndLeaveTheGroupWhole) {
  OnEachRank(kRanks, [&](int rank) {
    Start(rank);
    const bool last = rank == kLast;
    for (const size_t other : {0, 11, 1 << 20}) {
      EXPECT_EQ(Sum(last ? other : 10), MARCHKIT_GROUP_MISMATCH);
      EXPECT_TRUE(Says("the ranks have from"));
    }
    EXPECT_EQ(Sum(10, last ? MARCHKIT_F32 : MARCHKIT_I32), MARCHKIT_GROUP_MISMATCH);
    EXPECT_TRUE(Says("f32 and others i32"));
    EXPECT_EQ(Sum(10, last ? static_cast<marchkit_type>(8) : MARCHKIT_I32),
              MARCHKIT_GROUP_INVALID_ARGUMENT);
    EXPECT_TRUE(Says(last ? "8 is not a marchkit_type" : "rank 2 has a bad argument"));
    float data[3] = {};
    const size_t lengths[] = {last ? 1u : 2u, last ? 2u : 1u};
    EXPECT_EQ(marchkit_group_adasum(MARCHKIT_F32, data, data, lengths, 2, group_),
              MARCHKIT_GROUP_MISMATCH);
    EXPECT_EQ(Sum(100000), MARCHKIT_GROUP_OK);
    Linger(rank, kRanks);
  });
}

TEST_F(Faults, ARankThatNeverCallsFailsTheOthers) {
  OnEachRank(kRanks, [&](int rank) {
    Start(rank);
    if (rank != kLast) ExpectBrokenForGood(Sum(10));
    Linger(rank, kRanks);
  });
}

TEST_F(Faults, ARankThatIsKilledInACallFailsTheOthers) {
  const auto body = [&](int rank) {
    Start(rank);
    EXPECT_EQ(Sum(1), MARCHKIT_GROUP_OK);
    if (rank == kLast) {
      std::thread([] {
        std::this_thread::sleep_for(50ms);
        kill(getpid(), SIGKILL);
      }).detach();
    }
    marchkit_group_status status = MARCHKIT_GROUP_OK;
    while (status == MARCHKIT_GROUP_OK) status = Sum(1 << 18);
    ExpectBrokenForGood(status);
    Linger(rank, kLast);
  };
  OnEachRank(kRanks, body, kLast);
}

}  // namespace
}  // namespace marchkit::test
