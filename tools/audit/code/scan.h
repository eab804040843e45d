// Decodes every function, on all cores.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_SCAN_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_SCAN_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "tools/audit/code/extensions.h"
#include "tools/audit/code/functions.h"

namespace marchkit::audit {

struct Scan {
  Extensions needs;
  uint64_t instructions = 0;
  // From each byte that is no known instruction to the next place that a branch leads to.
  uint64_t undecoded_bytes = 0;
  bool has_cpuid = false;
};

// Is told the share of the work that is done, on the calling thread.
using Progress = std::function<void(double)>;

// Returns a result for each function.
std::vector<Scan> ScanFunctions(const CodeMap& map, const Progress& progress);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_SCAN_H_
