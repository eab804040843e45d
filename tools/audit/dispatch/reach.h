// Finds what each function of a linked file needs on the paths that no check of the CPU guards.
//
// In this package, code is *wide* if it needs more than plain x86-64, a *kernel* is wide code
// behind a check, and an *answer* is a value that follows from CPUID.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_REACH_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_REACH_H_

#include <vector>

#include "tools/audit/code/extensions.h"
#include "tools/audit/dispatch/guard.h"
#include "tools/audit/dispatch/program.h"

namespace marchkit::audit {

struct Reach {
  Extensions unguarded;        // With `unknown` for code that could not be decoded.
  Guard guard = Guard::kNone;  // What stands before the rest of what it needs.
};

// Returns a result for each function. `also_entered` are ones that run by some means that is
// checked elsewhere.
std::vector<Reach> FindReach(const Program& program, const std::vector<Node>& also_entered);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_REACH_H_
