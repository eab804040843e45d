// The headers and symbols of an ELF file of any class, byte order and machine.

#ifndef MARCHKIT_TOOLCHAIN_SUPPORT_ELF_FILE_H_
#define MARCHKIT_TOOLCHAIN_SUPPORT_ELF_FILE_H_

#include <elf.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/support/elf/cursor.h"
#include "toolchain/support/status.h"

namespace marchkit {

struct Segment {
  uint32_t type = 0;
  uint32_t flags = 0;
  uint64_t offset = 0;
  uint64_t address = 0;
  uint64_t memory_size = 0;
  uint64_t alignment = 0;
  Bytes bytes;
};

struct Section {
  std::string_view name;
  uint32_t type = 0;
  uint32_t link = 0;
  uint32_t info = 0;
  uint64_t flags = 0;
  uint64_t alignment = 0;
  // An object file has no addresses; its offsets in the file stand in for them.
  uint64_t address = 0;
  uint64_t size = 0;  // Also of a section that has no bytes in the file.
  Bytes bytes;
};

struct Symbol {
  std::string_view name;
  uint64_t address = 0;
  uint64_t size = 0;
  uint32_t section = 0;  // As in the file, where some numbers have special meanings.
  // In an object file: the index of the section that holds it, or 0, and its place there.
  uint32_t home = 0;
  uint64_t offset = 0;
  uint8_t type = 0;
  uint8_t binding = 0;
  uint8_t visibility = 0;
  // Of a dynamic symbol: whether it serves only references that name its version, and that version.
  bool hidden_version = false;
  uint16_t version = 0;

  bool defined() const { return section != SHN_UNDEF; }
};

struct Relocation {
  uint64_t address = 0;  // In an object file, an offset into the section that it applies to.
  uint64_t addend = 0;
  uint32_t type = 0;
  uint32_t symbol = 0;
};

// All views point into the bytes that were parsed.
struct ElfFile {
  Encoding encoding;
  uint8_t os_abi = 0;
  uint8_t abi_version = 0;
  uint16_t type = 0;
  uint16_t machine = 0;
  uint64_t entry = 0;
  uint64_t size = 0;
  size_t longest_name = kLongestString;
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

// Reads only the start of the file. False also if it cannot be read.
bool IsElfFile(const std::string& path);

// Names are cut after `longest_name` bytes. Raise that only for a file that a compiler just wrote.
StatusOr<ElfFile> ParseElf(Bytes bytes, size_t longest_name = kLongestString);

std::vector<Symbol> ParseSymbols(const ElfFile& file, Bytes table, Bytes names);

// Reads a table of Elf64_Rela, in little-endian order.
std::vector<Relocation> ParseRelocations(Bytes table);

// The error for a file whose `part` makes no sense.
Status Damaged(std::string_view part);

}  // namespace marchkit

#endif  // MARCHKIT_TOOLCHAIN_SUPPORT_ELF_FILE_H_
