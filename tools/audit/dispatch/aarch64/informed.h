// Finds the functions of an Arm file that may know what the CPU has.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_AARCH64_INFORMED_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_AARCH64_INFORMED_H_

#include <vector>

#include "tools/audit/dispatch/program.h"

namespace marchkit::audit::aarch64 {

// Returns for each node whether it is such a function: it asks the kernel, tries an instruction, is
// an IFUNC's resolver, calls a function that is there to tell, or reads a variable that one of
// those has set.
std::vector<bool> FindInformed(const Program& program);

// Whether it calls it, or jumps to it, and does not just take its address.
bool Calls(const Program& program, Node caller, Node callee);

// Returns a function's steps, by address.
std::vector<Step> StepsOf(const Program& program, Node node);

}  // namespace marchkit::audit::aarch64

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_AARCH64_INFORMED_H_
