// The headers and symbols of an ELF file of any class, byte order and machine.

#ifndef MARCHKIT_TOOLS_AUDIT_ELF_FILE_H_
#define MARCHKIT_TOOLS_AUDIT_ELF_FILE_H_

#include <elf.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "tools/audit/elf/cursor.h"

namespace marchkit::audit {

struct Segment {
  uint32_t type = 0;
  uint32_t flags = 0;
  uint64_t address = 0;
  uint64_t memory_size = 0;
  uint64_t alignment = 0;
  Bytes bytes;
};

struct Section {
  std::string_view name;
  uint32_t type = 0;
  uint32_t link = 0;
  uint64_t flags = 0;
  // An object file has no addresses; its offsets in the file stand in for them.
  uint64_t address = 0;
  Bytes bytes;
};

struct Symbol {
  std::string_view name;
  uint64_t address = 0;
  uint64_t size = 0;
  uint32_t section = 0;
  uint8_t type = 0;
  uint8_t binding = 0;

  bool defined() const { return section != SHN_UNDEF; }
};

// All views point into the bytes that were parsed.
struct ElfFile {
  Encoding encoding;
  uint16_t type = 0;
  uint16_t machine = 0;
  uint64_t entry = 0;
  uint64_t size = 0;
  std::vector<Segment> segments;
  std::vector<Section> sections;  // May be empty: a loader needs none.
  std::vector<Symbol> symbols;    // Of .symtab; empty in a stripped file.

  const Segment* FindSegment(uint32_t segment_type) const;
  const Section* FindSection(std::string_view name) const;

  // Returns what is loaded from an address to the end of its segment, if anything.
  Bytes At(uint64_t address) const;

  Cursor Read(Bytes bytes, uint64_t offset = 0) const { return Cursor(bytes, offset, encoding); }
};

bool IsElf(Bytes bytes);

absl::StatusOr<ElfFile> ParseElf(Bytes bytes);

std::vector<Symbol> ParseSymbols(const ElfFile& file, Bytes table, Bytes names);

// The error for a file whose `part` makes no sense.
absl::Status Damaged(std::string_view part);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_ELF_FILE_H_
