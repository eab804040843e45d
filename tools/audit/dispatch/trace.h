// Follows the CPU's answers and the addresses of code through one function.
//
// A branch on an answer is a check. A constant that is written behind a check is an answer too, as
// in `if (bits & 32) level = 2`. An address counts where it is put to use, and not where it is
// named.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_TRACE_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_TRACE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "tools/audit/dispatch/blocks.h"
#include "tools/audit/dispatch/guard.h"
#include "tools/audit/dispatch/knowledge.h"
#include "tools/audit/dispatch/program.h"

namespace marchkit::audit {

// A node that a function calls, or hands on the address of.
struct Edge {
  Node target = 0;
  uint32_t block = 0;
  Guard guard = Guard::kNone;
  // What the target means for the needs of its block.
  enum class Weight : uint8_t {
    kWhole,
    kOneOfSome,   // An answer picks it or another one, so only the least of them counts.
    kOneOfTable,  // An answer picks one of its entries.
    kNone,        // An answer may pass it over.
  } weight = Weight::kWhole;
  bool is_call = false;

  auto operator<=>(const Edge&) const = default;
};

struct Plan {
  std::vector<Block> blocks;  // Empty if it has no check.
  std::vector<Edge> edges;
  Strength strength = 0;  // Of the strongest answer that it sees.
};

// Adds what it learns to `knowledge`, and takes what it costs from `budget`. The result is empty if
// the function is too large for that.
std::optional<Plan> Trace(const Program& program, Node function, bool is_resolver,
                          Knowledge& knowledge, int64_t& budget);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_TRACE_H_
