// Decodes every function, on all cores.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_SCAN_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_SCAN_H_

#include <cstdint>
#include <functional>
#include <vector>

#include "toolchain/support/elf/file.h"
#include "tools/audit/code/extensions.h"
#include "tools/audit/code/functions.h"
#include "tools/audit/code/pointers.h"
#include "tools/audit/code/walk.h"

namespace marchkit::audit {

// An address that a function names.
struct Reference {
  enum How : uint8_t { kCalls, kTakes, kLoads };  // A jump calls too, and a store loads.

  uint64_t address : 62;
  How how : 2;

  bool operator==(const Reference&) const = default;
};

struct Scan {
  Extensions needs;
  uint64_t instructions = 0;
  uint64_t skipped_bytes = 0;
  std::vector<Reference> references;  // Calls go past the procedure linkage table.
  uint64_t last_call = 0;  // What it calls as its last instruction, which so never returns.
  bool undecoded = false;
  bool has_doubts = false;
  bool has_cpuid = false;
};

struct Scans {
  std::vector<Scan> functions;
  Hints hints;  // With which they were walked.
};

// Is told the share of the work that is done, on the calling thread.
using Progress = std::function<void(double)>;

Scans ScanFunctions(const ElfFile& file, const Pointers& pointers, const CodeMap& map,
                    const Progress& progress);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_SCAN_H_
