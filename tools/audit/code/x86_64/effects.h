// What an instruction reads and writes. It takes longer to find than the rest of an instruction.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_X86_64_EFFECTS_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_X86_64_EFFECTS_H_

#include <array>
#include <cstdint>
#include <span>

#include "toolchain/support/elf/cursor.h"

namespace marchkit::audit {

// The general registers have their numbers in machine code, and the first vector registers follow.
enum Register : uint8_t {
  kRax,
  kRcx,
  kRdx,
  kRbx,
  kRsp,
  kRbp,
  kRsi,
  kRdi,
  kR8,
  kR9,
  kR10,
  kR11,
  kXmm0 = 16,
  kRegisters = 32,
  kNoRegister = kRegisters
};

struct Operand {
  enum class Type : uint8_t { kRegister, kMemory, kImmediate };

  Type type = Type::kImmediate;
  Register base = kNoRegister;  // Or the register itself.
  Register index = kNoRegister;
  uint8_t size = 0;  // In bytes.
  bool is_read = false;
  bool is_written = false;
  bool of_thread = false;  // Whether it is relative to FS.
  uint64_t value = 0;      // The immediate or the displacement, with RIP added.
};

enum class Operation : uint8_t {
  kOther,
  kMove,
  kAddress,
  kAdd,
  kSubtract,
  kClear,  // Such as XOR of a register with itself.
  kCompare,
  kSelect,  // CMOV.
  kScale,   // Multiplication and division.
  kCopy,    // Of a string.
  kExchange,
  kPush,
  kPop,
  kLeave,
  kAskCpu,  // CPUID and XGETBV.
};

struct Effects {
  Operation operation = Operation::kOther;
  bool is_ordering = false;  // CMP, and not TEST.
  bool reads_flags = false;
  bool writes_flags = false;
  uint8_t count = 0;
  std::array<Operand, 6> slots;

  std::span<const Operand> operands() const { return {slots.data(), count}; }
};

// Bytes that are no instruction have no effects.
Effects EffectsOf(Bytes bytes, uint64_t address);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_X86_64_EFFECTS_H_
