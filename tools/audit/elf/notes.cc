#include "tools/audit/elf/notes.h"

#include <algorithm>
#include <bit>

namespace marchkit::audit {
namespace {

constexpr uint32_t kGuardNote = 1;
constexpr uint32_t kGnuPropertyNote = 5;
constexpr uint32_t kIsaNeededProperty = 0xc0008002;

std::optional<CodeNote> ParseCodeNote(Bytes content, uint64_t address) {
  Cursor in(content);
  CodeNote note;
  note.begin = address + in.Signed(4);
  note.end = address + 4 + in.Signed(4);
  note.cpu = in.String();
  note.features = in.String();
  return in.ok() ? std::optional(note) : std::nullopt;
}

int ParseLevel(Bytes properties) {
  for (Cursor in(properties); in.more(); in.Align(8)) {
    const uint32_t type = in.U32();
    const Bytes value = in.Take(in.U32());
    if (type == kIsaNeededProperty) return std::bit_width(Cursor(value).U32() & 0xf);
  }
  return 1;
}

}  // namespace

Notes ParseNotes(const ElfFile& file) {
  Notes notes;
  uint64_t total = 0;
  for (const Segment& segment : file.segments) {
    if (segment.type != PT_NOTE) continue;
    total += segment.bytes.size();
    if (total > file.size) break;  // The segments overlap.
    const uint64_t alignment = segment.alignment == 8 ? 8 : 4;
    for (Cursor in(segment.bytes); in.more(); in.Align(alignment)) {
      const uint32_t name_size = in.U32();
      const uint32_t size = in.U32();
      const uint32_t type = in.U32();
      const std::string_view name = StringAt(in.Take(name_size), 0);
      in.Align(alignment);
      const uint64_t address = segment.address + in.offset();
      const Bytes content = in.Take(size);
      if (name == "marchkit" && type == kGuardNote) {
        notes.guard = ParseCodeNote(content, address);
      } else if (name == "GNU" && type == kGnuPropertyNote) {
        notes.level = std::max(notes.level, ParseLevel(content));
      }
    }
  }
  return notes;
}

}  // namespace marchkit::audit
