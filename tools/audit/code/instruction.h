// What the auditor cares about in an instruction, of any architecture.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_INSTRUCTION_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_INSTRUCTION_H_

#include <cstdint>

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
  kAddress,  // LEA, or ADR.
  kCpuid,    // Or a read of Arm's ID registers.
  kSetFloatMode,
  kPortAccess,  // No program has these.
  kUndefined,   // Arm's UDF, which any small number is.
};

struct Instruction {
  uint8_t length = 0;
  Kind kind = Kind::kOther;
  Extensions needs;
  // Where a direct call, jump or branch goes; otherwise 0.
  uint64_t target = 0;
  // The address in an operand that is relative to the code; otherwise 0.
  uint64_t memory = 0;
  uint64_t immediate = 0;
  // Of any other memory operand. It is an address only in a program that is loaded at a fixed one.
  uint64_t displacement = 0;

  bool stops() const {
    return kind == Kind::kReturn || kind == Kind::kTrap || kind == Kind::kUndefined;
  }
  bool looks_like_data() const { return kind == Kind::kPortAccess || kind == Kind::kUndefined; }
  bool goes_on() const { return !stops() && kind != Kind::kJump; }
  // As a switch does. A jump through a variable is a call.
  bool jumps_anywhere() const { return kind == Kind::kJump && target == 0 && memory == 0; }
};

struct Step {
  uint64_t address = 0;
  Instruction instruction;

  uint64_t end() const { return address + instruction.length; }
};

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_INSTRUCTION_H_
