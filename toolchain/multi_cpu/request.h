// Judges what a library asks for, its `cpus` and its `functions`, before any object is read.

#ifndef MARCHKIT_TOOLCHAIN_MULTI_CPU_REQUEST_H_
#define MARCHKIT_TOOLCHAIN_MULTI_CPU_REQUEST_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "toolchain/support/plan.h"

namespace marchkit::multi_cpu {

// Bit i stands for the architecture's feature i.
using Features = uint64_t;

// What the plan says of the CPUs. The engine has no table of its own, since it serves every
// architecture.
struct Table {
  static Table Read(const support::Plan& plan);

  // The names, with spaces between them.
  std::string Words(Features features) const;

  std::string architecture;
  std::vector<std::string> names;  // Of the features.
  Features emitted = 0;            // Those that the compiler uses unasked.
  Features floor = 0;  // Those of the build's own CPU, whose variant runs where no other does.
  std::map<std::string, Features> needs;
};

// `cpus` are keys of `needs`, in the user's order: the last that a machine can run is chosen.

// Whether the variant for `cpu` would ever be chosen, and would then be no worse than the floor.
bool IsWorthKeeping(const std::string& cpu, const std::vector<std::string>& cpus,
                    const Table& table);

// Returns a warning for each CPU that comes before a less capable one.
std::vector<std::string> OrderWarnings(const std::vector<std::string>& cpus, const Table& table);

// Returns an error for each of `functions` that is not a C name.
std::vector<std::string> NameProblems(const std::vector<std::string>& functions);

}  // namespace marchkit::multi_cpu

#endif  // MARCHKIT_TOOLCHAIN_MULTI_CPU_REQUEST_H_
