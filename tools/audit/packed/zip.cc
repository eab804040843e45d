#include "tools/audit/packed/zip.h"

#include <sys/stat.h>

#include <algorithm>
#include <initializer_list>
#include <optional>

#include "toolchain/support/status.h"
#include "toolchain/support/text.h"
#include "tools/audit/packed/limits.h"

namespace marchkit::audit {
namespace {

constexpr std::string_view kLocalHeader = "PK\3\4";
constexpr std::string_view kCentralHeader = "PK\1\2";
constexpr std::string_view kEnd = "PK\5\6";
constexpr std::string_view kEnd64 = "PK\6\6";
constexpr std::string_view kEnd64Locator = "PK\6\7";
constexpr size_t kEndSize = 22;
constexpr size_t kEnd64LocatorSize = 20;
constexpr size_t kLongestComment = 0xffff;

constexpr uint16_t kStored = 0;
constexpr uint16_t kDeflated = 8;

Status DamagedZip(std::string_view what) {
  return Status(Fault::kDamaged,
                Cat("truncated or damaged zip archive: ", what, ". Download or build it again"));
}

struct Directory {
  uint64_t count = 0;
  uint64_t offset = 0;
};

std::optional<Directory> FindDirectory(Bytes bytes) {
  if (bytes.size() < kEndSize) return std::nullopt;
  const size_t tail = bytes.size() - std::min(bytes.size(), kEndSize + kLongestComment);
  const size_t found = bytes.substr(tail).rfind(kEnd, bytes.size() - tail - kEndSize);
  if (found == Bytes::npos) return std::nullopt;
  const size_t end = tail + found;

  Cursor locator(bytes, end - kEnd64LocatorSize);
  const bool is_large = locator.Take(4) == kEnd64Locator;
  locator.U32();  // The disk.
  Cursor in(bytes, is_large ? locator.Word() : end);
  if (in.Take(4) != (is_large ? kEnd64 : kEnd)) return std::nullopt;
  in.Take(is_large ? 28 : 6);  // Versions, and what concerns split archives.
  Directory directory = {.count = is_large ? in.Word() : in.U16()};
  const uint64_t size = is_large ? in.Word() : in.U32();
  directory.offset = is_large ? in.Word() : in.U32();
  if (!in.ok() || !Slice(bytes, directory.offset, size)) return std::nullopt;
  return directory;
}

// Replaces each number that did not fit in 32 bits by the one in the entry's extra fields.
void Widen(Bytes extra, std::initializer_list<uint64_t*> numbers) {
  constexpr uint16_t kZip64Field = 1;
  for (Cursor fields(extra); fields.more();) {
    const uint16_t id = fields.U16();
    Cursor field(fields.Take(fields.U16()));
    if (id != kZip64Field) continue;
    for (uint64_t* number : numbers) {
      if (*number == UINT32_MAX && field.more()) *number = field.Word();
    }
  }
}

// Takes the sizes from the directory, since an archive that was streamed has none beside the data.
std::optional<ZipEntry> ReadEntry(Bytes bytes, Cursor& in) {
  if (in.Take(4) != kCentralHeader) return std::nullopt;
  ZipEntry entry;
  in.Take(4);  // The versions.
  entry.encrypted = (in.U16() & 1) != 0;
  entry.method = in.U16();
  in.Take(4);  // The time.
  entry.crc = in.U32();
  uint64_t packed_size = in.U32();
  entry.size = in.U32();
  const uint16_t name_size = in.U16(), extra_size = in.U16(), comment_size = in.U16();
  in.Take(6);  // The disk, and the attributes for other systems.
  entry.is_link = S_ISLNK(in.U16());
  uint64_t offset = in.U32();
  entry.name = in.Take(name_size);
  Widen(in.Take(extra_size), {&entry.size, &packed_size, &offset});
  in.Take(comment_size);

  Cursor local(bytes, offset);
  if (local.Take(4) != kLocalHeader) return std::nullopt;
  local.Take(22);
  const uint16_t local_name_size = local.U16(), local_extra_size = local.U16();
  if (local.Take(local_name_size) != entry.name) return std::nullopt;
  local.Take(local_extra_size);
  entry.packed = local.Take(packed_size);
  if (!in.ok() || !local.ok()) return std::nullopt;
  return entry;
}

}  // namespace

StatusOr<std::vector<ZipEntry>> ParseZip(Bytes bytes) {
  const std::optional<Directory> directory = FindDirectory(bytes);
  if (!directory) return DamagedZip("its directory cannot be found");
  if (directory->count > kMostEntries) return TooLarge("1,000,000 files");

  std::vector<ZipEntry> entries;
  uint64_t packed = 0;
  Tally tally;
  Cursor in(bytes, directory->offset);
  for (uint64_t i = 1; i <= directory->count; ++i) {
    const std::optional<ZipEntry> entry = ReadEntry(bytes, in);
    if (!entry) return DamagedZip(Cat("its entry ", i, " cannot be read"));
    packed += entry->packed.size();
    if (packed > bytes.size()) return DamagedZip("its files overlap");
    if (Status status = tally.Add(entry->name.size(), entry->size); !status.ok()) return status;
    entries.push_back(*entry);
  }
  // Other readers go by the directory's size, and would find files that this has not seen.
  if (in.Take(4) == kCentralHeader) return DamagedZip("it has more entries than it counts");
  return entries;
}

StatusOr<Bytes> Extract(const ZipEntry& entry, Unpacker& unpacker) {
  if (entry.encrypted || (entry.method != kStored && entry.method != kDeflated)) {
    return Status(
        Fault::kOther,
        "encrypted, or compressed with another method than deflate. Unpack the archive, and audit "
        "the folder");
  }
  StatusOr<Bytes> content =
      entry.method == kStored ? entry.packed : unpacker.Deflate(entry.packed, entry.size);
  if (content.status().fault() == Fault::kDamaged)
    return DamagedZip("this file cannot be unpacked");
  if (content.ok() && (content->size() != entry.size || Crc32(*content) != entry.crc)) {
    return DamagedZip("this file has the wrong checksum");
  }
  return content;
}

}  // namespace marchkit::audit
