// Decodes one instruction of 64-bit Arm.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_AARCH64_DECODER_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_AARCH64_DECODER_H_

#include <cstdint>
#include <optional>

#include "toolchain/support/elf/cursor.h"
#include "tools/audit/code/instruction.h"

namespace marchkit::audit::aarch64 {

// Decodes the start of `bytes`, which are at `address`. What ADRP begins is left to addresses.h.
std::optional<Instruction> Decode(Bytes bytes, uint64_t address);

}  // namespace marchkit::audit::aarch64

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_AARCH64_DECODER_H_
