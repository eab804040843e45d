// Starts an empty program with and without the guard, turn by turn, and prints the medians.

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

namespace {

double Microseconds(std::string program) {
  char* const argv[] = {program.data(), nullptr};
  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  int status = 1;
  if (posix_spawn(&child, argv[0], nullptr, nullptr, argv, environ) == 0)
    waitpid(child, &status, 0);
  if (status != 0) {
    std::fprintf(stderr, "%s failed. Use `bazel run`, on a CPU that runs haswell code.\n", argv[0]);
    std::exit(1);
  }
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
      .count();
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

int main() {
  const std::string guarded = "tools/benchmarks/guarded_haswell";
  const std::string unguarded = "tools/benchmarks/unguarded_haswell";
  std::vector<double> with, without;
  for (int i = 0; i < 4000; ++i) {
    // In this order neither keeps to the same core.
    with.push_back(Microseconds(guarded));
    without.push_back(Microseconds(unguarded));
    without.push_back(Microseconds(unguarded));
    with.push_back(Microseconds(guarded));
  }
  std::printf("A run takes %.0f us without the guard. The guard adds %.0f us and %zu bytes.\n",
              Median(without), Median(with) - Median(without),
              std::filesystem::file_size(guarded) - std::filesystem::file_size(unguarded));
}
