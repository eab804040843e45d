// Static archives in the GNU and BSD formats.

#ifndef MARCHKIT_TOOLCHAIN_SUPPORT_ELF_ARCHIVE_H_
#define MARCHKIT_TOOLCHAIN_SUPPORT_ELF_ARCHIVE_H_

#include <string_view>
#include <vector>

#include "toolchain/support/elf/cursor.h"
#include "toolchain/support/status.h"

namespace marchkit {

struct Member {
  std::string_view name;
  Bytes bytes;
  uint64_t offset = 0;  // Of its header.
  // In a thin archive: if not 0, `name` is another archive, and this is its member's offset.
  uint64_t inner_offset = 0;
};

bool IsArchive(Bytes bytes);

// A thin archive holds no bytes: its members' names are paths relative to it.
bool IsThinArchive(Bytes bytes);

// Returns the members, without the archive's own tables.
StatusOr<std::vector<Member>> ParseArchive(Bytes bytes);

}  // namespace marchkit

#endif  // MARCHKIT_TOOLCHAIN_SUPPORT_ELF_ARCHIVE_H_
