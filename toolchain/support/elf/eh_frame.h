// Finds functions by their unwinding information, which stripping leaves in place.

#ifndef MARCHKIT_TOOLCHAIN_SUPPORT_ELF_EH_FRAME_H_
#define MARCHKIT_TOOLCHAIN_SUPPORT_ELF_EH_FRAME_H_

#include <cstdint>
#include <vector>

#include "toolchain/support/elf/file.h"

namespace marchkit {

struct Extent {
  uint64_t address = 0;
  uint64_t size = 0;
  uint64_t handlers = 0;  // The address of its table of exception handlers, if it has one.

  bool operator==(const Extent&) const = default;
};

// Returns the code that each entry of a 64-bit, little-endian .eh_frame at `address` covers.
// Entries that make no sense are left out: their code is then looked at as any
// other that has none.
std::vector<Extent> ParseEhFrame(Bytes eh_frame, uint64_t address);

// Calls from `begin` to before `end` that throw go on at `handler`.
struct CallSite {
  uint64_t begin = 0, end = 0, handler = 0;
};

// Reads the table of handlers of the function at an address, as GCC and Clang write it.
std::vector<CallSite> ParseCallSites(Bytes table, uint64_t function, uint64_t most);

// The same as ParseEhFrame, for a program or shared library, with or without section headers.
std::vector<Extent> UnwindExtents(const ElfFile& file);

}  // namespace marchkit

#endif  // MARCHKIT_TOOLCHAIN_SUPPORT_ELF_EH_FRAME_H_
