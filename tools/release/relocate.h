// Frees a tree's files of the place where they were installed.

#ifndef MARCHKIT_TOOLS_RELEASE_RELOCATE_H_
#define MARCHKIT_TOOLS_RELEASE_RELOCATE_H_

#include <filesystem>
#include <string>
#include <vector>

#include "toolchain/support/process.h"
#include "tools/release/tree.h"

namespace marchkit::release {

// Returns patchelf's options for a program or library that goes to `path`, so that it searches
// `folders` through $ORIGIN, and no place of this machine. There are none if it already does.
support::Command RunpathEdits(const Entry& file, const std::filesystem::path& path,
                              const std::vector<std::filesystem::path>& folders);

// Returns the text of the pkg-config file at `path`, with a prefix that follows the file.
std::string RelocatedPackageFile(const Tree& tree, const std::filesystem::path& path);

// Returns a warning for each file that still names the place where the tree was to be installed.
std::vector<std::string> PrefixWarnings(const Tree& tree);

}  // namespace marchkit::release

#endif  // MARCHKIT_TOOLS_RELEASE_RELOCATE_H_
