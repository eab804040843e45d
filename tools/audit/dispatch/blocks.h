// A function's basic blocks, and which of them a check of the CPU can keep from running.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_BLOCKS_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_BLOCKS_H_

#include <cstdint>
#include <vector>

#include "tools/audit/code/extensions.h"
#include "tools/audit/code/walk.h"
#include "tools/audit/dispatch/program.h"

namespace marchkit::audit {

struct Block {
  uint32_t begin = 0, end = 0;  // Its steps.
  std::vector<uint32_t> next;
  Extensions needs;
  bool is_entry =
      false;  // Whether it is entered from outside, as the function's first block and handlers are.
  bool may_leave = false;  // Whether it ends in a branch to another function.
  bool is_check = false;   // Whether the CPU decides which of `next` follows.
  bool is_guarded = false;
};

// Returns the blocks in an order in which only loops lead backwards. `steps` are in order of
// address.
std::vector<Block> FindBlocks(const Program& program, const Function& function,
                              const std::vector<Step>& steps);

// Returns what counts of two sides of a check.
using Meet = Extensions (*)(const Extensions&, const Extensions&);

// Returns what cannot be avoided from the first block on, given what each block holds. The input
// may send a branch either way, so whatever lies on one of its sides counts. A check goes the way
// that suits the CPU, so `meet` decides.
Extensions Unavoidable(const std::vector<Block>& blocks, std::vector<Extensions> held, Meet meet);

// Marks the blocks that the checks can avoid. Returns whether any mark is new.
bool MarkGuarded(std::vector<Block>& blocks);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_BLOCKS_H_
