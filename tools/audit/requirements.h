// What a loader checks in a file before it looks at libraries and symbols. The rules are those of
// glibc's elf/dl-load.c, elf/dl-version.c and sysdeps/x86_64/dl-machine.h.

#ifndef MARCHKIT_TOOLS_AUDIT_REQUIREMENTS_H_
#define MARCHKIT_TOOLS_AUDIT_REQUIREMENTS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "toolchain/support/elf/dynamic.h"
#include "toolchain/support/elf/file.h"
#include "toolchain/support/elf/notes.h"
#include "tools/audit/linking.h"

namespace marchkit::audit {

// Packed relative relocations, which are newer than glibc 2.17's <elf.h>.
inline constexpr std::string_view kRelrVersion = "GLIBC_ABI_DT_RELR";

std::vector<Requirement> RequirementsOf(const ElfFile& file, const Dynamic& dynamic,
                                        const Notes& notes, bool is_program);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_REQUIREMENTS_H_
