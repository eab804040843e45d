// Ways in which a file can fail, or harm its host, although it has the CPU and the glibc it needs.

#ifndef MARCHKIT_TOOLS_AUDIT_HAZARDS_H_
#define MARCHKIT_TOOLS_AUDIT_HAZARDS_H_

#include <string>
#include <vector>

#include "toolchain/support/elf/dynamic.h"
#include "toolchain/support/elf/file.h"
#include "tools/audit/facts.h"

namespace marchkit::audit {

std::vector<Warning> LibraryHazards(const ElfFile& file, const Dynamic& dynamic,
                                    bool flushes_denormals);

std::vector<Warning> ProgramHazards(const ElfFile& file);

// Those of a program or a shared library, which `file` was parsed from.
std::vector<Warning> LoadingHazards(Bytes bytes, const ElfFile& file, const Linking& linking);

// Returns the kinds of std::string and std::list in the library's own exported names.
std::vector<std::string> StringAbis(const Dynamic& dynamic);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_HAZARDS_H_
