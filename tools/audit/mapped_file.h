#ifndef MARCHKIT_TOOLS_AUDIT_MAPPED_FILE_H_
#define MARCHKIT_TOOLS_AUDIT_MAPPED_FILE_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "tools/audit/elf/cursor.h"

namespace marchkit::audit {

struct MappedFile {
  Bytes bytes;
  std::shared_ptr<void> mapping;
};

// Maps a file for reading. What is not a regular file gives NotFound, and is
// never opened, so a FIFO cannot block and a device is not disturbed.
absl::StatusOr<MappedFile> MapFile(const std::string& path);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_MAPPED_FILE_H_
