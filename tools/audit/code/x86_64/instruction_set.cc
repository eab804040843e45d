#include "tools/audit/code/instruction_set.h"

#include <algorithm>

#include "tools/audit/code/x86_64/decoder.h"
#include "tools/audit/code/x86_64/effects.h"

namespace marchkit::audit {
namespace {

bool IsLoadedFrom(const Function& function, const Step& step) {
  constexpr int kLookAhead = 64;
  const auto from = [&](uint64_t address) {
    return function.code.substr(address - function.address);
  };
  const Register holder = EffectsOf(from(step.address), step.address).slots[0].base;
  uint64_t address = step.end();
  for (int i = 0; i < kLookAhead && function.Holds(address); ++i) {
    const std::optional<Instruction> instruction = Decode(from(address), address);
    if (!instruction) break;
    const Effects effects = EffectsOf(from(address), address);
    bool is_lost = !instruction->goes_on();
    for (const Operand& operand : effects.operands()) {
      if (operand.base != holder && operand.index != holder) continue;
      if (operand.type == Operand::Type::kMemory && operand.is_read &&
          instruction->kind != Kind::kPadding)
        return true;
      is_lost |= operand.type == Operand::Type::kRegister && !operand.is_read;
    }
    if (is_lost) break;
    address += instruction->length;
  }
  return false;
}

uint64_t SlotOfStub(Bytes stub, uint64_t address) {
  Bytes rest = stub;
  if (rest.starts_with("\xf3\x0f\x1e\xfa")) rest.remove_prefix(4);  // endbr64
  if (rest.starts_with("\x41\xbb"))
    rest.remove_prefix(std::min<size_t>(6, rest.size()));  // mold's mov $n, %r11d
  if (rest.starts_with("\xf2")) rest.remove_prefix(1);     // bnd
  if (!rest.starts_with("\xff\x25")) return 0;             // jmp *slot(%rip)
  return address + (stub.size() - rest.size()) + 6 + Cursor(rest, 2).Signed(4);
}

// It goes in RDI.
uint64_t FindMain(const ElfFile& file, const Dynamic& dynamic) {
  uint64_t main = 0;
  for (uint64_t address = file.entry; address - file.entry < 128;) {
    const Bytes code = file.At(address);
    const std::optional<Instruction> instruction = Decode(code, address);
    if (!instruction || instruction->kind == Kind::kCall) break;
    if (code.starts_with("\x48\x8d\x3d")) {  // lea main(%rip), %rdi
      main = instruction->memory;
    } else if (code.starts_with("\x48\x8b\x3d")) {  // mov main@GOTPCREL(%rip), %rdi
      main = PointerAt(file, dynamic, instruction->memory);
    } else if (code.starts_with("\x48\xc7\xc7") || code.starts_with("\xbf")) {  // mov $main, %rdi
      main = instruction->immediate;
    }
    address += instruction->length;
  }
  return main;
}

}  // namespace

const InstructionSet kX8664Instructions = {
    .architecture = "x86_64",
    .zero = {"\0", 1},
    .flush_bits = 0x8040,
    .decode = Decode,
    .is_loaded_from = IsLoadedFrom,
    .complete = [](const Function&, std::vector<Step>&) {},
    .slot_of_stub = SlotOfStub,
    .find_main = FindMain,
};

}  // namespace marchkit::audit
