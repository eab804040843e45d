// The addresses that a loaded file holds in its data, and where its calls really go.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_POINTERS_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_POINTERS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "toolchain/support/elf/dynamic.h"
#include "toolchain/support/elf/file.h"
#include "tools/audit/code/instruction.h"

namespace marchkit::audit {

struct Pointer {
  uint64_t slot = 0;
  uint64_t target = 0;  // For an IFUNC, its resolver.
  bool in_got = false;  // Whether the slot is in the global offset table, and so never changes.
};

// The file is taken to be loaded at the addresses that it states. A symbol of another file stands
// at a made-up one.
class Pointers {
 public:
  Pointers(const ElfFile& file, const Dynamic& dynamic);

  static uint64_t AddressOfImport(uint64_t symbol) { return kImports + symbol * kImportSize; }
  static bool IsImport(uint64_t address) { return address >= kImports; }

  const std::vector<Pointer>& all() const { return pointers_; }
  std::span<const Pointer> Within(uint64_t address, uint64_t size) const;

  // Returns 0 if the slot holds no address.
  uint64_t At(uint64_t slot) const;

  // Returns where a call ends up: past a stub of the procedure linkage table, if it goes to one.
  uint64_t Callee(uint64_t target) const;

  // The same for a call instruction, which may go through a slot. Returns 0 for an unknown place.
  uint64_t CalleeOf(const Instruction& call) const {
    return call.target != 0 ? Callee(call.target) : At(call.memory);
  }

  // Whether a plain number may be an address, as in a program that is not position-independent.
  bool IsAbsolute(uint64_t number) const { return number >= lowest_ && number < highest_; }

  static constexpr uint64_t kImportSize = 1 << 16;

 private:
  static constexpr uint64_t kImports = uint64_t{1} << 56;

  void ReadPacked(Bytes table);
  void FindAbsolute();

  const ElfFile& file_;
  std::vector<Pointer> pointers_;  // In order of slot.
  uint64_t lowest_ = 0, highest_ = 0;
};

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_POINTERS_H_
