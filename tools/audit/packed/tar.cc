#include "tools/audit/packed/tar.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "archive.h"
#include "archive_entry.h"
#include "toolchain/support/text.h"
#include "tools/audit/packed/limits.h"
#include "tools/audit/packed/unpacker.h"

namespace marchkit::audit {
namespace {

constexpr size_t kStartSize = 8;

Status DamagedTar(archive* reader) {
  const char* reason = archive_error_string(reader);
  return Status(Fault::kDamaged,
                Cat("truncated or damaged tar archive: ",
                    reason != nullptr ? reason : "it ends early", ". Download or build it again"));
}

bool Fill(archive* reader, char* buffer, uint64_t size) {
  for (uint64_t done = 0; done < size;) {
    const la_ssize_t count = archive_read_data(reader, buffer + done, size - done);
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

TarEntry Describe(archive_entry* header) {
  const auto text = [](const char* name) { return name != nullptr ? name : ""; };
  TarEntry entry;
  entry.name = text(archive_entry_pathname(header));
  if (const char* original = archive_entry_hardlink(header)) {
    entry.type = TarEntry::Type::kHardLink;
    entry.target = original;
  } else if (archive_entry_filetype(header) == AE_IFLNK) {
    entry.type = TarEntry::Type::kLink;
    entry.target = text(archive_entry_symlink(header));
  } else if (archive_entry_filetype(header) == AE_IFDIR) {
    entry.type = TarEntry::Type::kFolder;
  } else if (archive_entry_filetype(header) == AE_IFREG) {
    entry.type = TarEntry::Type::kFile;
  }
  return entry;
}

}  // namespace

bool MayBeTar(Bytes bytes) {
  return bytes.starts_with("\x1f\x8b") || bytes.starts_with("\3757zXZ") ||
         bytes.starts_with("\x28\xb5\x2f\xfd") || Slice(bytes, 257, 5) == "ustar";
}

Status ReadTar(Bytes bytes, const std::function<bool(Bytes start)>& wants,
               const std::function<Status(const TarEntry&)>& visit) {
  const std::unique_ptr<archive, decltype(&archive_read_free)> owner(archive_read_new(),
                                                                     archive_read_free);
  archive* reader = owner.get();
  archive_read_support_format_tar(reader);
  archive_read_support_filter_gzip(reader);
  archive_read_support_filter_xz(reader);
  archive_read_support_filter_zstd(reader);
  if (archive_read_open_memory(reader, bytes.data(), bytes.size()) != ARCHIVE_OK) {
    return Status(
        Fault::kDamaged,
        "compressed, but damaged or not a tar archive. Unpack it, and audit what comes out");
  }
  // The memory that is read counts as a filter.
  if (archive_filter_count(reader) > 2) return TooLarge("one layer of compression");

  Unpacker memory(kLargestPackage);
  Tally tally;
  while (true) {
    archive_entry* header = nullptr;
    const int result = archive_read_next_header(reader, &header);
    if (result == ARCHIVE_EOF) return {};
    // A warning is about a name that the locale cannot show, or an attribute that is not needed.
    if (result != ARCHIVE_OK && result != ARCHIVE_WARN) return DamagedTar(reader);
    TarEntry entry = Describe(header);
    const uint64_t size = archive_entry_size(header);
    if (Status status = tally.Add(entry.name.size() + entry.target.size(), size); !status.ok())
      return status;

    char start[kStartSize];
    if (entry.type == TarEntry::Type::kFile) {
      entry.content = Bytes(start, std::min<uint64_t>(size, kStartSize));
      if (!Fill(reader, start, entry.content.size())) return DamagedTar(reader);
    }
    if (size > kStartSize && wants(entry.content)) {
      const StatusOr<char*> whole = memory.Reserve(size);
      if (!whole.ok()) return whole.status();
      std::memcpy(*whole, start, kStartSize);
      if (!Fill(reader, *whole + kStartSize, size - kStartSize)) return DamagedTar(reader);
      entry.content = Bytes(*whole, size);
    }
    entry.share =
        static_cast<double>(archive_filter_bytes(reader, -1)) / static_cast<double>(bytes.size());
    if (Status status = visit(entry); !status.ok()) return status;
  }
}

}  // namespace marchkit::audit
