// Decodes one x86-64 instruction, with Zydis.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_X86_64_DECODER_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_X86_64_DECODER_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "toolchain/support/elf/cursor.h"
#include "tools/audit/code/extensions.h"
#include "tools/audit/code/instruction.h"

namespace marchkit::audit {

// Decodes the start of `bytes`, which are at `address`.
std::optional<Instruction> Decode(Bytes bytes, uint64_t address);

// Returns what the instructions of one of Zydis's ISA sets need.
Extensions NeedsOfIsaSet(std::string_view name);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_X86_64_DECODER_H_
