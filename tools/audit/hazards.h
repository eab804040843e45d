// Ways in which a shared library can fail to load, or harm its host, on any CPU and glibc.

#ifndef MARCHKIT_TOOLS_AUDIT_HAZARDS_H_
#define MARCHKIT_TOOLS_AUDIT_HAZARDS_H_

#include <string>
#include <vector>

#include "tools/audit/elf/dynamic.h"
#include "tools/audit/elf/file.h"
#include "tools/audit/facts.h"

namespace marchkit::audit {

std::vector<Warning> LibraryHazards(const ElfFile& file, const Dynamic& dynamic,
                                    bool flushes_denormals);

// Returns the kinds of std::string and std::list in the library's own exported names.
std::vector<std::string> StringAbis(const Dynamic& dynamic);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_HAZARDS_H_
