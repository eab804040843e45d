// What the loader reads in an ELF file. Sections are not needed.

#ifndef MARCHKIT_TOOLCHAIN_SUPPORT_ELF_DYNAMIC_H_
#define MARCHKIT_TOOLCHAIN_SUPPORT_ELF_DYNAMIC_H_

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "toolchain/support/elf/file.h"
#include "toolchain/support/status.h"

namespace marchkit {

// Newer than glibc 2.17's <elf.h>.
inline constexpr uint64_t kRelrSizeTag = 35;
inline constexpr uint64_t kRelrTag = 36;

struct VersionNeed {
  std::string_view library;
  std::string_view version;
  std::vector<std::string_view> symbols;
};

struct VersionName {
  std::string_view library;  // Empty for a version that the file itself defines.
  std::string_view name;
};

// Empty for a file that is not linked dynamically.
struct Dynamic {
  std::map<uint64_t, uint64_t> tags;
  Bytes strings;
  std::vector<std::string_view> libraries;
  std::vector<Symbol> symbols;
  // Those that the loader insists on; weak ones are left out.
  std::vector<VersionNeed> versions;
  // All that are needed or defined, by the numbers that symbols have for them.
  std::map<uint16_t, VersionName> version_names;
  // In order of address. Read for x86-64 and 64-bit Arm only.
  std::vector<Relocation> relocations;

  bool Has(uint64_t tag) const { return tags.contains(tag); }
  uint64_t Value(uint64_t tag) const { return Has(tag) ? tags.at(tag) : 0; }
  std::string_view String(uint64_t tag) const {
    return Has(tag) ? StringAt(strings, Value(tag)) : "";
  }
};

StatusOr<Dynamic> ParseDynamic(const ElfFile& file);

inline bool IsX8664(const ElfFile& file) {
  return file.machine == EM_X86_64 && file.encoding.wide && !file.encoding.big_endian;
}

inline bool IsAarch64(const ElfFile& file) {
  return file.machine == EM_AARCH64 && file.encoding.wide && !file.encoding.big_endian;
}

// An architecture's numbers for the relocations that make a pointer, and for a copy.
struct RelocationTypes {
  bool IsOfGot(uint32_t type) const { return type == data_slot || type == jump_slot; }

  uint32_t absolute, copy, data_slot, jump_slot, relative, indirect;
};

// For a file whose relocations are read.
inline const RelocationTypes& RelocationTypesOf(const ElfFile& file) {
  static constexpr RelocationTypes kX8664 = {R_X86_64_64,       R_X86_64_COPY,
                                             R_X86_64_GLOB_DAT, R_X86_64_JUMP_SLOT,
                                             R_X86_64_RELATIVE, R_X86_64_IRELATIVE};
  // glibc 2.17's <elf.h> lacks some of their names.
  static constexpr RelocationTypes kAarch64 = {257, 1024, 1025, 1026, 1027, 1032};
  return IsX8664(file) ? kX8664 : kAarch64;
}

// Returns the pointer that an address holds once the file is loaded at address
// zero, or 0 if that depends on another file.
uint64_t PointerAt(const ElfFile& file, const Dynamic& dynamic, uint64_t address);

}  // namespace marchkit

#endif  // MARCHKIT_TOOLCHAIN_SUPPORT_ELF_DYNAMIC_H_
