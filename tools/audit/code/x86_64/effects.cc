#include "tools/audit/code/x86_64/effects.h"

#include <algorithm>

#include "Zydis/Decoder.h"
#include "Zydis/Register.h"

namespace marchkit::audit {
namespace {

Register RegisterOf(ZydisRegister part) {
  const ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, part);
  if (whole >= ZYDIS_REGISTER_RAX && whole <= ZYDIS_REGISTER_R15)
    return static_cast<Register>(whole - ZYDIS_REGISTER_RAX);
  if (whole >= ZYDIS_REGISTER_ZMM0 && whole <= ZYDIS_REGISTER_ZMM15)
    return static_cast<Register>(whole - ZYDIS_REGISTER_ZMM0 + kXmm0);
  return kNoRegister;
}

Operation OperationOf(const ZydisDecodedInstruction& decoded, const ZydisDecodedOperand* operands) {
  const bool with_itself = decoded.operand_count_visible == 2 &&
                           operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                           operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                           operands[0].reg.value == operands[1].reg.value;
  switch (decoded.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVQ:
    case ZYDIS_MNEMONIC_MOVAPS:
    case ZYDIS_MNEMONIC_MOVUPS:
    case ZYDIS_MNEMONIC_MOVDQA:
    case ZYDIS_MNEMONIC_MOVDQU:
    case ZYDIS_MNEMONIC_VMOVQ:
      return Operation::kMove;
    case ZYDIS_MNEMONIC_LEA:
      return Operation::kAddress;
    case ZYDIS_MNEMONIC_ADD:
      return Operation::kAdd;
    case ZYDIS_MNEMONIC_SUB:
      return with_itself ? Operation::kClear : Operation::kSubtract;
    case ZYDIS_MNEMONIC_XOR:
    case ZYDIS_MNEMONIC_PXOR:
    case ZYDIS_MNEMONIC_XORPS:
    case ZYDIS_MNEMONIC_XORPD:
      return with_itself ? Operation::kClear : Operation::kOther;
    case ZYDIS_MNEMONIC_CMP:
    case ZYDIS_MNEMONIC_TEST:
      return Operation::kCompare;
    case ZYDIS_MNEMONIC_MUL:
    case ZYDIS_MNEMONIC_IMUL:
    case ZYDIS_MNEMONIC_DIV:
    case ZYDIS_MNEMONIC_IDIV:
      return Operation::kScale;
    case ZYDIS_MNEMONIC_MOVSB:
    case ZYDIS_MNEMONIC_MOVSQ:
      return Operation::kCopy;
    case ZYDIS_MNEMONIC_XCHG:
      return Operation::kExchange;
    case ZYDIS_MNEMONIC_PUSH:
      return Operation::kPush;
    case ZYDIS_MNEMONIC_POP:
      return Operation::kPop;
    case ZYDIS_MNEMONIC_LEAVE:
      return Operation::kLeave;
    case ZYDIS_MNEMONIC_CPUID:
    case ZYDIS_MNEMONIC_XGETBV:
      return Operation::kAskCpu;
    default:
      return decoded.meta.category == ZYDIS_CATEGORY_CMOV ? Operation::kSelect : Operation::kOther;
  }
}

Operand Convert(const ZydisDecodedOperand& from, uint64_t next) {
  Operand operand = {.size = static_cast<uint8_t>(std::min(from.size / 8, 64)),
                     .is_read = (from.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0,
                     .is_written = (from.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0};
  if (from.type == ZYDIS_OPERAND_TYPE_REGISTER) {
    operand.type = Operand::Type::kRegister;
    operand.base = RegisterOf(from.reg.value);
  } else if (from.type == ZYDIS_OPERAND_TYPE_MEMORY) {
    operand.type = Operand::Type::kMemory;
    operand.base = RegisterOf(from.mem.base);
    operand.index = RegisterOf(from.mem.index);
    operand.of_thread = from.mem.segment == ZYDIS_REGISTER_FS;
    operand.value = from.mem.disp.value + (from.mem.base == ZYDIS_REGISTER_RIP ? next : 0);
  } else if (from.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
    operand.value = from.imm.value.u;
  }
  return operand;
}

}  // namespace

Effects EffectsOf(Bytes bytes, uint64_t address) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  ZydisDecodedInstruction decoded;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
  Effects effects;
  if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes.data(), bytes.size(), &decoded, operands)))
    return effects;
  effects.operation = OperationOf(decoded, operands);
  effects.is_ordering = decoded.mnemonic == ZYDIS_MNEMONIC_CMP;
  for (const ZydisDecodedOperand& from : std::span(operands, decoded.operand_count)) {
    const Operand operand = Convert(from, address + decoded.length);
    if (from.type == ZYDIS_OPERAND_TYPE_REGISTER && from.reg.value == ZYDIS_REGISTER_RFLAGS) {
      effects.reads_flags = operand.is_read;
      effects.writes_flags = operand.is_written;
    } else if (effects.count < effects.slots.size()) {
      effects.slots[effects.count++] = operand;
    }
  }
  return effects;
}

}  // namespace marchkit::audit
