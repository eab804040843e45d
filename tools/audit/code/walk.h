// Tells a function's instructions from the data among them, by following its control flow.
//
// What the entry leads to is code. Some code is entered in ways that do not show, such as the cases
// of a switch and the handlers of exceptions. So the bytes that are left over count as code too,
// where they read as code, fit in with the rest, and are not what some instruction loads.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_WALK_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_WALK_H_

#include <cstdint>
#include <vector>

#include "toolchain/support/elf/file.h"
#include "tools/audit/code/functions.h"
#include "tools/audit/code/instruction.h"

namespace marchkit::audit {

// What the rest of the file says of addresses in code. Each list is sorted.
struct Hints {
  std::vector<uint64_t> called;
  std::vector<uint64_t> taken;  // Their address is, so they may be code or data.
  std::vector<uint64_t> loaded;
};

struct Walk {
  std::vector<Step> steps;  // In no order.
  uint64_t skipped_bytes = 0;
  bool undecoded = false;   // Whether control reaches bytes that are no known instruction.
  bool has_doubts = false;  // Whether hints could change the result.
};

// Fills in `walk`, whose memory it uses again.
void WalkFunction(const ElfFile& file, const Function& function, const Hints& hints, Walk& walk);

// Returns the places in a function that the entries of a switch's table lead to, if `table` is one.
// It ends at the next of `tables` at the latest. Its length is not known, so the last places may be
// wrong.
std::vector<uint64_t> CasesOf(const ElfFile& file, const Function& function, uint64_t table,
                              const std::vector<uint64_t>& tables);

// Returns the addresses that some steps name, and that may be those of such tables, in order.
std::vector<uint64_t> TablesOf(const std::vector<Step>& steps);

// Returns the address that a step names, if it may be that of a table, or 0.
uint64_t TableOf(const Instruction& instruction);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_WALK_H_
