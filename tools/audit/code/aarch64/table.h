// Tells what an Arm instruction needs, by instructions.txt.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_AARCH64_TABLE_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_AARCH64_TABLE_H_

#include <cstdint>

#include "tools/audit/code/extensions.h"

namespace marchkit::audit::aarch64 {

// The words that have `value` under `mask`.
struct Encoding {
  bool Has(uint32_t word) const { return (word & mask) == value; }

  uint32_t mask;
  uint32_t value;
};

// Returns null for a word that is no instruction.
const Extensions* NeedsOf(uint32_t word);

}  // namespace marchkit::audit::aarch64

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_AARCH64_TABLE_H_
