// The rules that take code to be guarded where the CPU's answer itself cannot be followed. Each is
// listed for users in docs/audit_dispatch.md.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_TRUST_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_TRUST_H_

#include <vector>

#include "tools/audit/code/extensions.h"
#include "tools/audit/dispatch/graph.h"
#include "tools/audit/dispatch/guard.h"

namespace marchkit::audit {

// `guards` and `wanted` say for each node what guards some way to it, and for which extensions it
// is reached without a check.

// Returns the exports whose names or arguments say that only wide code calls them.
std::vector<Node> ExportsForWideCallers(const Graph& graph);

// Returns the exports that the file has no use for, and that came in with the objects of its
// kernels.
std::vector<Node> SpareExports(const Graph& graph, const std::vector<Guard>& guards,
                               const std::vector<Extensions>& wanted);

// Returns the suspects whose arguments may stand for an answer although they are constants: a
// kernel passes them "yes", or they call what another function calls only behind a check.
std::vector<Node> Forks(const Graph& graph, const std::vector<Guard>& guards,
                        const std::vector<Node>& suspects);

// Returns the entries of lists that have code for several generations of CPUs, and that code which
// sees an answer goes through. Code that is built for one CPU makes no such list.
std::vector<Node> ListedOptions(const Graph& graph);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_TRUST_H_
