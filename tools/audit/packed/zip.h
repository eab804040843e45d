// Zip archives, with the extensions for large ones.

#ifndef MARCHKIT_TOOLS_AUDIT_PACKED_ZIP_H_
#define MARCHKIT_TOOLS_AUDIT_PACKED_ZIP_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "toolchain/support/elf/cursor.h"
#include "toolchain/support/status.h"
#include "tools/audit/packed/unpacker.h"

namespace marchkit::audit {

struct ZipEntry {
  std::string_view name;
  Bytes packed;
  uint64_t size = 0;
  uint32_t crc = 0;
  uint16_t method = 0;
  bool encrypted = false;
  bool is_link = false;  // If so, its content is the target.
};

// A folder's name ends in a slash. The views point into `bytes`.
StatusOr<std::vector<ZipEntry>> ParseZip(Bytes bytes);

// Returns a file's content, if it has the recorded checksum.
StatusOr<Bytes> Extract(const ZipEntry& entry, Unpacker& unpacker);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_PACKED_ZIP_H_
