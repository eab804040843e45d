// Times marchkit's allreduce beside another library's, for each 16-bit type and f32.

#ifndef MARCHKIT_CORE_BENCHMARKS_CONTEST_H_
#define MARCHKIT_CORE_BENCHMARKS_CONTEST_H_

#include <cstddef>
#include <functional>

#include "core/marchkit.h"

namespace marchkit::benchmarks {

// Every function is collective.
struct Contest {
  using Sum = std::function<void(marchkit_type type, void* out, const void* in, size_t n)>;

  // In the table's heading, and in lower case before "_seconds" in the JSON.
  const char* peer;
  std::function<bool(marchkit_type)> peer_has;
  Sum theirs;
  Sum ours;
  // Returns the greatest of the ranks' values.
  std::function<double(double)> greatest;
};

// Takes the program's arguments and returns its exit status. Rank 0 prints.
int Run(const Contest& contest, int rank, int argc, char** argv);

}  // namespace marchkit::benchmarks

#endif  // MARCHKIT_CORE_BENCHMARKS_CONTEST_H_
