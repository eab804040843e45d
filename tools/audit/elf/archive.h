// Static archives in the GNU and BSD formats.

#ifndef MARCHKIT_TOOLS_AUDIT_ELF_ARCHIVE_H_
#define MARCHKIT_TOOLS_AUDIT_ELF_ARCHIVE_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/audit/elf/cursor.h"

namespace marchkit::audit {

struct Member {
  std::string_view name;
  Bytes bytes;
};

bool IsArchive(Bytes bytes);

// A thin archive holds no bytes: its members' names are paths relative to it.
bool IsThinArchive(Bytes bytes);

// Returns the members, without the archive's own tables.
absl::StatusOr<std::vector<Member>> ParseArchive(Bytes bytes);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_ELF_ARCHIVE_H_
