// What std::call_once must survive. It prints a line for each case that holds.

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <mutex>
#include <thread>
#include <vector>

namespace {

// Runs `first` and `second` on four threads each, all at once.
template <typename First, typename Second>
void Race(First first, Second second) {
  std::vector<std::jthread> threads;
  for (int i = 0; i < 4; ++i) {
    threads.emplace_back(first);
    threads.emplace_back(second);
  }
}

bool TriesAgainAfterAnException() {
  std::once_flag flag;
  int tries = 0;
  std::atomic<int> caught = 0;
  const auto attempt = [&] {
    try {
      std::call_once(flag, [&] {
        usleep(2000);
        if (++tries <= 3) throw tries;
      });
    } catch (int) {
      ++caught;
    }
  };
  Race(attempt, attempt);
  return tries == 4 && caught == 3;
}

bool TriesAgainAfterACancellation() {
  std::once_flag flag;
  std::thread([&] {
    std::call_once(flag, [] {
      pthread_cancel(pthread_self());
      pthread_testcancel();
    });
  }).join();
  bool ran = false;
  std::call_once(flag, [&] { ran = true; });
  return ran;
}

// Another compiler's std::call_once hands the same flag to pthread_once.
bool SharesAFlagWithGlibc() {
  static std::atomic<int> runs;
  const auto function = [] {
    usleep(2000);
    ++runs;
  };
  bool holds = true;
  for (int round = 0; round < 10; ++round) {
    runs = 0;
    std::once_flag flag;
    const auto ours = [&] { std::call_once(flag, function); };
    const auto theirs = [&] { pthread_once(reinterpret_cast<pthread_once_t*>(&flag), function); };
    round % 2 == 0 ? Race(ours, theirs) : Race(theirs, ours);
    holds = holds && runs == 1;
  }
  return holds;
}

template <typename Function>
bool HoldsInAChild(Function function) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    _exit(function() ? 0 : 1);
  }
  int status = 1;
  waitpid(child, &status, 0);
  return status == 0;
}

bool AChildDoesNotWaitForItsParent() {
  std::once_flag flag;
  std::atomic<int> stage = 0;
  const std::jthread holder([&] {
    std::call_once(flag, [&] {
      stage = 1;
      while (stage != 2) usleep(100);
    });
  });
  while (stage != 1) usleep(100);
  const bool holds = HoldsInAChild([&] {
    bool ran = false;
    std::call_once(flag, [&] { ran = true; });
    return ran;
  });
  stage = 2;
  return holds;
}

}  // namespace

int main() {
  alarm(20);
  // First, since a cancellation prepares the system's unwinder, which would hide the fault.
  if (TriesAgainAfterAnException()) std::puts("exception");
  if (HoldsInAChild(SharesAFlagWithGlibc)) std::puts("shared in a child");
  if (SharesAFlagWithGlibc()) std::puts("shared");
  if (AChildDoesNotWaitForItsParent()) std::puts("fork");
  if (TriesAgainAfterACancellation()) std::puts("cancellation");
}
