#include "tests/core/collective/processes.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <iostream>
#include <random>

#include "gtest/gtest.h"

namespace marchkit::test {
namespace {

class FailurePrinter : public testing::EmptyTestEventListener {
 public:
  explicit FailurePrinter(int rank) : rank_(rank) {}

 private:
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (result.failed()) std::cerr << "On rank " << rank_ << ": " << result;
  }

  int rank_;
};

}  // namespace

std::string UniqueName() {
  std::random_device random;
  std::string name(16, '0');
  for (char& digit : name) digit += random() % 10;
  return name;
}

void ReportOnlyFailures(int rank) {
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  delete listeners.Release(listeners.default_xml_generator());
  listeners.Append(new FailurePrinter(rank));
}

std::vector<int> Fork(int ranks, const std::function<int(int)>& body) {
  std::fflush(nullptr);
  std::vector<pid_t> children;
  for (int rank = 0; rank < ranks; ++rank) {
    if (children.emplace_back(fork()) != 0) continue;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // An exception has to end the child, and not reach GoogleTest's copy there.
    const int status = [&]() noexcept { return body(rank); }();
    std::fflush(nullptr);
    _exit(status);
  }
  std::vector<int> statuses;
  for (const pid_t child : children) {
    int status = -1;
    waitpid(child, &status, 0);
    statuses.push_back(WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
  }
  return statuses;
}

void OnEachRank(int ranks, const std::function<void(int)>& body, int victim) {
  std::vector<int> expected(ranks);
  if (victim >= 0) expected[victim] = -SIGKILL;
  const auto run = [&](int rank) {
    ReportOnlyFailures(rank);
    body(rank);
    return testing::Test::HasFailure() ? 1 : 0;
  };
  EXPECT_EQ(Fork(ranks, run), expected);
}

}  // namespace marchkit::test
