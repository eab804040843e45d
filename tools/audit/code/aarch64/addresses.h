// Finds the addresses that Arm code makes in two steps: ADRP puts a page in a register, and a later
// instruction adds the rest, or loads or stores there.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_AARCH64_ADDRESSES_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_AARCH64_ADDRESSES_H_

#include <vector>

#include "tools/audit/code/functions.h"
#include "tools/audit/code/instruction.h"

namespace marchkit::audit::aarch64 {

// Sets `memory` in each such later step. Where paths join, what the first has in the registers
// counts.
void CompleteAddresses(const Function& function, std::vector<Step>& steps);

}  // namespace marchkit::audit::aarch64

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_AARCH64_ADDRESSES_H_
