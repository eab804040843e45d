// Lays out a release of installed trees. docs/releases.md describes the result.

#ifndef MARCHKIT_TOOLS_RELEASE_TREES_H_
#define MARCHKIT_TOOLS_RELEASE_TREES_H_

#include "toolchain/support/plan.h"
#include "toolchain/support/workshop.h"
#include "tools/release/layout.h"

namespace marchkit::release {

// Adds the `tree` of each build to the layout. Files that have to change are made in `scratch`.
void PlaceTrees(const support::Plan& plan, const support::Workshop& scratch, Layout& layout);

}  // namespace marchkit::release

#endif  // MARCHKIT_TOOLS_RELEASE_TREES_H_
