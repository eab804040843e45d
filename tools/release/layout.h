// Decides where each of a release's files goes. docs/releases.md describes the result.

#ifndef MARCHKIT_TOOLS_RELEASE_LAYOUT_H_
#define MARCHKIT_TOOLS_RELEASE_LAYOUT_H_

#include <map>
#include <set>
#include <string>
#include <vector>

#include "toolchain/support/plan.h"
#include "toolchain/support/process.h"
#include "toolchain/support/workshop.h"

namespace marchkit::release {

inline constexpr char kManifest[] = "manifest.json";
inline constexpr char kChecksums[] = "SHA256SUMS";

// For each path in the release, the file that goes there.
using Files = std::map<std::string, std::string>;

struct Build {
  support::Plan plan;  // Its part of the plan.
  std::string cpu;
  std::string audit_cpu;
  Files files;  // Its programs and libraries, which get stripped.
};

struct Layout {
  std::vector<Build> builds;       // The first holds the libraries, and any launchers.
  Files others;                    // The user's other files. Those that are ELF files get audited.
  std::set<std::string> packaged;  // The paths of those others that are conda-forge's libraries.
  Files texts;                     // Headers and licences.

  // Only a release of installed trees has the rest.
  std::set<std::string> folders;
  std::map<std::string, std::string> links;
  std::map<std::string, bool> executable;         // For each of `others`.
  std::map<std::string, support::Command> edits;  // patchelf's options for files of the builds.
  std::set<std::string> unstripped;  // Files of the builds that objcopy must not touch.
  std::set<std::string> bundled;     // The names of libraries from outside the trees.
  std::vector<std::string> warnings;
};

// Launchers are made in `scratch`. If a file has no place, or another's, this says so and ends the
// program.
Layout LayOut(const support::Plan& plan, const support::Workshop& scratch);

// Returns a copy of the launcher that starts the builds of the program `name`.
std::string MakeLauncher(const support::Plan& plan, const Layout& layout,
                         const support::Workshop& scratch, const std::string& name);

// Makes the layout's edits, if any, to `copy`, which stands for the release's `path`.
void Edit(const support::Plan& plan, const Layout& layout, const std::string& path,
          const std::string& copy);

// Prints the message after the release's name, and ends the program.
[[noreturn]] void Refuse(const support::Plan& plan, const std::string& message);

}  // namespace marchkit::release

#endif  // MARCHKIT_TOOLS_RELEASE_LAYOUT_H_
