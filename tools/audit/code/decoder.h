// Decodes one x86-64 instruction into what the auditor cares about.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_DECODER_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_DECODER_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "toolchain/support/elf/cursor.h"
#include "tools/audit/code/extensions.h"

namespace marchkit::audit {

enum class Kind : uint8_t {
  kOther,
  kPadding,
  kCall,
  kJump,
  kBranch,  // A conditional jump.
  kReturn,
  kTrap,
  kAddress,  // LEA.
  kCpuid,
  kLoadMxcsr,
  kPortAccess,  // No program has these, so the bytes are probably data.
};

struct Instruction {
  uint8_t length = 0;
  Kind kind = Kind::kOther;
  Extensions needs;
  // Where a direct call, jump or branch goes; otherwise 0.
  uint64_t target = 0;
  // The address in a RIP-relative operand; otherwise 0.
  uint64_t memory = 0;
  uint64_t immediate = 0;
  // Of any other memory operand. It is an address only in a program that is loaded at a fixed one.
  uint64_t displacement = 0;

  bool stops() const { return kind == Kind::kReturn || kind == Kind::kTrap; }
  bool goes_on() const { return !stops() && kind != Kind::kJump; }
  // As a switch does. A jump through a variable is a call.
  bool jumps_anywhere() const { return kind == Kind::kJump && target == 0 && memory == 0; }
};

// Decodes the start of `bytes`, which are at `address`.
std::optional<Instruction> Decode(Bytes bytes, uint64_t address);

// Returns what the instructions of one of Zydis's ISA sets need.
Extensions NeedsOfIsaSet(std::string_view name);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_DECODER_H_
