// Tar archives, plain or compressed with gzip, xz or zstd. libarchive reads them.

#ifndef MARCHKIT_TOOLS_AUDIT_PACKED_TAR_H_
#define MARCHKIT_TOOLS_AUDIT_PACKED_TAR_H_

#include <cstdint>
#include <functional>
#include <string_view>

#include "toolchain/support/elf/cursor.h"
#include "toolchain/support/status.h"

namespace marchkit::audit {

struct TarEntry {
  enum class Type : uint8_t { kFile, kFolder, kLink, kHardLink, kOther };
  Type type = Type::kOther;
  std::string_view name;
  std::string_view target;  // Of a link.
  Bytes content;            // Of a file: all of it if it is wanted, and otherwise only its start.
  double share = 0;         // How much of the archive has been read.
};

// Whether the bytes start as a tar archive does, or as anything compressed in one of those ways.
bool MayBeTar(Bytes bytes);

// Calls `visit` for each entry, whose views last until it returns. `wants` is shown the start of
// each file. Only one file is in memory at a time.
Status ReadTar(Bytes bytes, const std::function<bool(Bytes start)>& wants,
               const std::function<Status(const TarEntry&)>& visit);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_PACKED_TAR_H_
