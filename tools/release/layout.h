// Decides where each of a release's files goes. docs/releases.md describes the result.

#ifndef MARCHKIT_TOOLS_RELEASE_LAYOUT_H_
#define MARCHKIT_TOOLS_RELEASE_LAYOUT_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "toolchain/support/plan.h"
#include "toolchain/support/workshop.h"

namespace marchkit::release {

inline constexpr char kManifest[] = "manifest.json";
inline constexpr char kChecksums[] = "SHA256SUMS";

// For each path in the release, the file that goes there.
using Files = std::map<std::string, std::string>;

struct Build {
  support::Plan plan;  // Its part of the plan.
  Files files;         // Its programs and libraries, which get stripped.
};

struct Layout {
  std::vector<Build> builds;       // The first holds the libraries, and any launchers.
  Files others;                    // The user's other files. Those that are ELF files get audited.
  std::set<std::string> packaged;  // The paths of those others that are conda-forge's libraries.
  Files texts;                     // Headers and licences.
};

// Launchers are made in `scratch`. If a file has no place, or another's, this says so and ends the
// program.
Layout LayOut(const support::Plan& plan, const support::Workshop& scratch);

}  // namespace marchkit::release

#endif  // MARCHKIT_TOOLS_RELEASE_LAYOUT_H_
