// Finds the files that are loaded only after a check of the CPU: the builds in a wheel for several.

#ifndef MARCHKIT_TOOLS_AUDIT_GATES_H_
#define MARCHKIT_TOOLS_AUDIT_GATES_H_

#include <vector>

#include "tools/audit/code/extensions.h"
#include "tools/audit/facts.h"

namespace marchkit::audit {

// Returns, for each of the survey's files, the features that every way of loading it checks for.
std::vector<Extensions> GatesOf(const Survey& survey);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_GATES_H_
