// The CPU table of every architecture, in the auditor's terms.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_CPUS_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_CPUS_H_

#include <string_view>
#include <vector>

#include "tools/audit/code/extensions.h"

namespace marchkit::audit {

struct Architecture;

struct Cpu {
  const Architecture* architecture;
  std::string_view name;
  std::string_view vendor;  // Empty for a level.
  Extensions features;      // What its builds require.
  Extensions has;           // With what it has beyond those.
};

struct Architecture {
  std::string_view name;
  std::string_view title;
  // Each line of CPUs runs from old to new, and the first of all is the baseline.
  std::vector<Cpu> cpus;
};

// x86-64 comes first.
const std::vector<Architecture>& Architectures();

const Architecture& ArchitectureNamed(std::string_view name);

// Takes a name or an alias, as people type it. Returns null if there is none.
const Cpu* FindCpu(std::string_view name);

// Adds what the compiler turns on with a feature, and what every CPU has that has some features.
Extensions WithImplied(Extensions extensions);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_CPUS_H_
