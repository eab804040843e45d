// What reading code takes for one architecture. Each has a folder that defines its own.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_INSTRUCTION_SET_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_INSTRUCTION_SET_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "toolchain/support/elf/dynamic.h"
#include "toolchain/support/elf/file.h"
#include "tools/audit/code/functions.h"
#include "tools/audit/code/instruction.h"

namespace marchkit::audit {

struct InstructionSet {
  // Its name in the CPU table.
  std::string_view architecture;
  // What some linkers pad with. Its size is the alignment of instructions.
  Bytes zero;
  // What crtfastmath.o writes to the control register.
  uint64_t flush_bits;

  // Decodes the start of `bytes`, which are at `address`.
  std::optional<Instruction> (*decode)(Bytes bytes, uint64_t address);

  // Whether the address that a step takes goes on to be used for reading memory.
  bool (*is_loaded_from)(const Function& function, const Step& step);

  // Adds to a function's steps what no instruction tells by itself. It may reorder them.
  void (*complete)(const Function& function, std::vector<Step>& steps);

  // Returns the slot that a stub of the procedure linkage table jumps through, or 0 if it is none.
  uint64_t (*slot_of_stub)(Bytes stub, uint64_t address);

  // Returns the function that the entry point passes to libc, or 0.
  uint64_t (*find_main)(const ElfFile& file, const Dynamic& dynamic);
};

extern const InstructionSet kX8664Instructions, kAarch64Instructions;

// Returns null for any other machine.
inline const InstructionSet* InstructionSetOf(const ElfFile& file) {
  return IsX8664(file) ? &kX8664Instructions : IsAarch64(file) ? &kAarch64Instructions : nullptr;
}

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_INSTRUCTION_SET_H_
