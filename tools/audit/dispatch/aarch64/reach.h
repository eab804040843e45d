// FindReach for Arm. It follows an answer from function to function, and not through registers: in
// a function that is informed, any branch counts as a check, if the function can end without the
// code.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_AARCH64_REACH_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_AARCH64_REACH_H_

#include <vector>

#include "tools/audit/dispatch/program.h"
#include "tools/audit/dispatch/reach.h"

namespace marchkit::audit::aarch64 {

// Returns nothing for a file that never asks what the CPU has.
std::vector<Reach> FindReach(const Program& program, const std::vector<Node>& also_entered);

}  // namespace marchkit::audit::aarch64

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_AARCH64_REACH_H_
