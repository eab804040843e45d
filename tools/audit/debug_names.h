// Names a stripped file's functions from its separate debug file.

#ifndef MARCHKIT_TOOLS_AUDIT_DEBUG_NAMES_H_
#define MARCHKIT_TOOLS_AUDIT_DEBUG_NAMES_H_

#include <filesystem>

#include "tools/audit/facts.h"

namespace marchkit::audit {

// Looks beside the file and in .debug there, as debuggers do. A debug file with another checksum
// than the link's is of another build, and is not used.
void NameFromDebugFile(const std::filesystem::path& real_path, Facts& facts);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DEBUG_NAMES_H_
