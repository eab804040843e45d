// The ELF notes in which a file says what it needs of the CPU, the kernel and its host.

#ifndef MARCHKIT_TOOLCHAIN_SUPPORT_ELF_NOTES_H_
#define MARCHKIT_TOOLCHAIN_SUPPORT_ELF_NOTES_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "toolchain/support/elf/file.h"

namespace marchkit {

// The content of a note of marchkit's; docs/audit.md has the format.
struct CodeNote {
  uint64_t begin = 0;
  uint64_t end = 0;
  std::string_view cpu;
  std::string_view features;  // Names, with spaces between them.

  bool Covers(uint64_t address) const { return address >= begin && address < end; }
};

// A file that a wheel's stub loads from its own folder, once it has checked for the features.
struct ChoiceNote {
  std::string_view file;
  std::string_view features;
};

struct Notes {
  std::optional<CodeNote> guard;
  std::vector<CodeNote> variants;  // In order of address.
  std::vector<ChoiceNote> choices;
  // From the GNU property "x86 ISA needed": 1 for x86-64 to 4 for x86-64-v4.
  int level = 1;
  // From the ABI note: the system, which is 0 for Linux, and the oldest kernel. Empty without one.
  uint32_t system = 0;
  std::vector<int> kernel;
  // Whether the link made sure that the file's host is meant to define its undefined symbols.
  bool has_host_symbols = false;

  // Returns the variant that holds all of some code, or null.
  const CodeNote* VariantOf(uint64_t address, uint64_t size) const;
};

// Notes that are unknown or make no sense are passed over, as a loader does.
Notes ParseNotes(const ElfFile& file);

}  // namespace marchkit

#endif  // MARCHKIT_TOOLCHAIN_SUPPORT_ELF_NOTES_H_
