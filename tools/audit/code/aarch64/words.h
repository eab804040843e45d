// The encodings and fields of the Arm instructions that the auditor reads the operands of. They are
// from the Arm Architecture Reference Manual's index by encoding.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_AARCH64_WORDS_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_AARCH64_WORDS_H_

#include <cstdint>
#include <cstring>

#include "toolchain/support/elf/cursor.h"
#include "tools/audit/code/aarch64/table.h"

namespace marchkit::audit::aarch64 {

inline constexpr Encoding kAdr = {0x9f000000, 0x10000000};
inline constexpr Encoding kAdrp = {0x9f000000, 0x90000000};
inline constexpr Encoding kAddImmediate = {0xffc00000, 0x91000000};  // 64 bits, and no shift.
inline constexpr Encoding kMoveRegister = {0xffe0ffe0, 0xaa0003e0};
inline constexpr Encoding kMoveZero = {0x7f800000, 0x52800000};
inline constexpr Encoding kLoadOrStore = {0x0a000000, 0x08000000};
inline constexpr Encoding kLoadLiteral = {0x3b000000, 0x18000000};
inline constexpr Encoding kWithOffset = {0x3b000000, 0x39000000};  // A load or store.
inline constexpr Encoding kOrdered = {0x3f800000, 0x08800000};     // Such as LDAR and STLR.
inline constexpr Encoding kPair = {0x3a000000, 0x28000000};

// Returns 0, which is no instruction, past the end.
inline uint32_t WordAt(Bytes bytes, uint64_t offset = 0) {
  uint32_t word = 0;
  if (offset + 4 <= bytes.size()) std::memcpy(&word, bytes.data() + offset, 4);
  return word;
}

inline uint32_t Field(uint32_t word, int lowest, int width) {
  return word >> lowest & ((1u << width) - 1);
}

inline int64_t SignedField(uint32_t word, int lowest, int width) {
  return static_cast<int32_t>(word << (32 - lowest - width)) >> (32 - width);
}

// The register that most instructions write, or that a store reads, and their first operand.
inline uint32_t Rd(uint32_t word) { return Field(word, 0, 5); }
inline uint32_t Rn(uint32_t word) { return Field(word, 5, 5); }

// The address that ADR or ADRP makes.
inline uint64_t AddressOf(uint32_t word, uint64_t address) {
  const int64_t number = SignedField(word, 5, 19) * 4 + Field(word, 29, 2);
  return kAdrp.Has(word) ? (address & ~uint64_t{0xfff}) + number * 4096 : address + number;
}

// In bytes, for kWithOffset.
inline uint64_t OffsetOf(uint32_t word) {
  const bool is_128_bits = Field(word, 26, 1) != 0 && Field(word, 23, 1) != 0;
  return Field(word, 10, 12) << (is_128_bits ? 4 : Field(word, 30, 2));
}

// For kLoadOrStore, but not for a literal or an atomic operation.
inline bool IsStore(uint32_t word) {
  const bool is_signed_load =
      Field(word, 26, 3) == 6 && Field(word, 29, 1) != 0 && Field(word, 23, 1) != 0;
  return Field(word, 22, 1) == 0 && !is_signed_load;
}

}  // namespace marchkit::audit::aarch64

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_AARCH64_WORDS_H_
