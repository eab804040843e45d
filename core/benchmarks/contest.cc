#include "core/benchmarks/contest.h"

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cstdio>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "core/element_size.h"

namespace marchkit::benchmarks {
namespace {

using internal::kTypeNames;

struct Row {
  marchkit_type type;
  int elements;
  std::vector<double> their_seconds = {};  // Stays empty where the peer lacks the type.
  std::vector<double> our_seconds = {};
};

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// Adds some timings to a row.
void Measure(const Contest& contest, Row& row, const std::vector<float>& gradient) {
  const int n = row.elements;
  std::vector<std::byte> in(n * internal::ElementSize(row.type)), out(in.size());
  marchkit_convert(row.type, in.data(), MARCHKIT_F32, gradient.data(), n);
  const bool peer_has_type = contest.peer_has(row.type);
  const int calls = std::max(1, (1 << 16) / n);
  // Returns the seconds that a call takes on the slowest rank.
  const auto time = [&](const Contest::Sum& sum) {
    contest.greatest(0);  // The ranks start together.
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) sum(row.type, out.data(), in.data(), n);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return contest.greatest(taken.count() / calls);
  };

  // The two take turns, so both meet the same noise.
  constexpr double kSeconds = 0.06;
  for (double spent = 0; spent < kSeconds;) {
    if (peer_has_type) spent += calls * row.their_seconds.emplace_back(time(contest.theirs));
    spent += calls * row.our_seconds.emplace_back(time(contest.ours));
  }
}

void PrintJson(std::string peer, const std::vector<Row>& rows) {
  for (char& letter : peer) letter = static_cast<char>(std::tolower(letter));
  for (const Row& row : rows) {
    std::printf(R"(%c{"type": "%s", "elements": %d, "%s_seconds": )",
                &row == &rows.front() ? '[' : ' ', kTypeNames[row.type], row.elements,
                peer.c_str());
    row.their_seconds.empty() ? std::printf("null")
                              : std::printf("%.4g", Median(row.their_seconds));
    std::printf(", \"marchkit_seconds\": %.4g}%c\n", Median(row.our_seconds),
                &row == &rows.back() ? ']' : ',');
  }
}

void PrintTable(const std::string& peer, const std::vector<Row>& rows) {
  std::printf("type  elements %8s, us  marchkit, us  times as fast\n", peer.c_str());
  for (const Row& row : rows) {
    const double ours = Median(row.our_seconds) * 1e6;
    std::printf("%-4s %9d ", kTypeNames[row.type], row.elements);
    if (row.their_seconds.empty()) {
      std::printf("%12s %13.1f\n", "no such type", ours);
    } else {
      const double theirs = Median(row.their_seconds) * 1e6;
      std::printf("%12.1f %13.1f %14.2f\n", theirs, ours, theirs / ours);
    }
  }
}

}  // namespace

int Run(const Contest& contest, int rank, int argc, char** argv) {
  const bool json = argc == 2 && std::string_view(argv[1]) == "--json";
  if (argc > 1 && !json) {
    if (rank == 0) std::fputs("usage: allreduce [--json]\n", stderr);
    return 2;
  }
  constexpr int kLongest = 1 << 24;
  std::vector<float> gradient(kLongest);
  std::minstd_rand random(rank + 1);
  for (float& value : gradient) value = std::uniform_real_distribution<float>(-1, 1)(random);

  std::vector<Row> rows;
  for (const marchkit_type type : {MARCHKIT_F16, MARCHKIT_BF16, MARCHKIT_F32}) {
    for (int n = 1 << 10; n <= kLongest; n *= 4) rows.push_back({type, n});
  }
  // In several passes, so that a busy second cannot spoil all the timings of a row.
  constexpr int kPasses = 5;
  for (int pass = 0; pass < kPasses; ++pass) {
    for (Row& row : rows) Measure(contest, row, gradient);
  }
  if (rank == 0) json ? PrintJson(contest.peer, rows) : PrintTable(contest.peer, rows);
  return 0;
}

}  // namespace marchkit::benchmarks
