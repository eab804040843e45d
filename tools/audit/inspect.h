// Gathers the facts of one ELF file or archive from its bytes. It runs nothing.

#ifndef MARCHKIT_TOOLS_AUDIT_INSPECT_H_
#define MARCHKIT_TOOLS_AUDIT_INSPECT_H_

#include <vector>

#include "absl/status/statusor.h"
#include "tools/audit/code/scan.h"
#include "tools/audit/elf/archive.h"
#include "tools/audit/facts.h"

namespace marchkit::audit {

absl::StatusOr<Facts> InspectElf(Bytes bytes, const Progress& progress = {});

// The result is NotFound if no member is an ELF file.
absl::StatusOr<Facts> InspectMembers(const std::vector<Member>& members,
                                     const Progress& progress = {});

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_INSPECT_H_
