// Judges what a library asks for, its `cpus` and its `functions`, before any object is read.

#ifndef MARCHKIT_TOOLCHAIN_MULTI_CPU_REQUEST_H_
#define MARCHKIT_TOOLCHAIN_MULTI_CPU_REQUEST_H_

#include <map>
#include <string>
#include <vector>

#include "toolchain/runtime/cpu_features.h"

namespace marchkit::multi_cpu {

// The features of the CPUs that a project has defined itself, by name.
using OwnCpus = std::map<std::string, marchkit_features>;

// `cpus` are names from the table or from `own`, in the user's order: the last that a machine can
// run is chosen.
// The floor is the build's own CPU, whose variant runs where no other does.

// Whether the variant for `cpu` would ever be chosen, and would then be no worse than the floor.
bool IsWorthKeeping(const std::string& cpu, const std::vector<std::string>& cpus,
                    marchkit_features floor, const OwnCpus& own = {});

// Returns a warning for each CPU that comes before a less capable one.
std::vector<std::string> OrderWarnings(const std::vector<std::string>& cpus,
                                       const OwnCpus& own = {});

// Returns an error for each of `functions` that is not a C name.
std::vector<std::string> NameProblems(const std::vector<std::string>& functions);

}  // namespace marchkit::multi_cpu

#endif  // MARCHKIT_TOOLCHAIN_MULTI_CPU_REQUEST_H_
