// Finds each file's libraries as the loader does, by the rules of ld.so(8).

#ifndef MARCHKIT_TOOLS_AUDIT_SEARCH_H_
#define MARCHKIT_TOOLS_AUDIT_SEARCH_H_

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "tools/audit/facts.h"
#include "tools/audit/tree.h"

namespace marchkit::audit {

// Where a file of the survey lies.
struct Home {
  Tree* tree = nullptr;
  size_t origin = 0;  // As in a Process.
  // What $ORIGIN stands for if the file is opened first. A library that is named through a link has
  // two: the link's folder and its own.
  std::vector<std::filesystem::path> folders;
  bool in_wheel = false;
};

// Returns the place in the survey of the file that `path` leads to, and adds the file to the survey
// and to the homes if it is new. There is no result if it cannot be audited.
using OpenFile = std::function<std::optional<size_t>(Home home, const std::filesystem::path& path,
                                                     const Tree::Found& found)>;

// Fills in the survey's processes, and where each library is shipped.
void FindProcesses(Survey& survey, const std::vector<Home>& homes, const OpenFile& open);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_SEARCH_H_
