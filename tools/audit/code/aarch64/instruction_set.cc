#include "tools/audit/code/instruction_set.h"

#include <algorithm>

#include "tools/audit/code/aarch64/addresses.h"
#include "tools/audit/code/aarch64/decoder.h"
#include "tools/audit/code/aarch64/words.h"

namespace marchkit::audit {
namespace aarch64 {
namespace {

constexpr uint32_t kBtiC = 0xd503245f;

uint32_t WordOf(const Function& function, uint64_t address) {
  return WordAt(function.code, address - function.address);
}

bool IsLoadedFrom(const Function& function, const Step& step) {
  constexpr int kLookAhead = 16;
  const uint32_t holder = Rd(WordOf(function, step.address));
  for (int i = 1; i <= kLookAhead; ++i) {
    const uint32_t word = WordOf(function, step.address + 4 * i);
    if (kLoadOrStore.Has(word) && !kLoadLiteral.Has(word) && Rn(word) == holder) return true;
    if (Rd(word) == holder || word >> 25 == 0x6b) break;  // Or BR, BLR or RET.
  }
  return false;
}

// GCC's unwinder, which every C++ program has, reads the vector length only where there is one: for
// a frame that names DWARF's register 46, and when TPIDR2_EL0 points at state of SME's.
void ExcuseUnwinder(const Function& function, std::vector<Step>& steps) {
  constexpr Encoding kCountDoubles = {0xffffffe0, 0x04e0e3e0};
  constexpr Encoding kCompareWith46 = {0x7ffffc1f, 0x7100b81f},
                     kReadTpidr2 = {0xffffffe0, 0xd53bd0a0};
  const auto counts = [&](const Step& step) {
    return kCountDoubles.Has(WordOf(function, step.address));
  };
  const auto checks = [&](const Step& step) {
    const uint32_t word = WordOf(function, step.address);
    return kCompareWith46.Has(word) || kReadTpidr2.Has(word);
  };
  if (std::ranges::none_of(steps, counts) || std::ranges::none_of(steps, checks)) return;
  for (Step& step : steps) {
    if (counts(step)) step.instruction.needs.reset();
  }
}

void Complete(const Function& function, std::vector<Step>& steps) {
  CompleteAddresses(function, steps);
  ExcuseUnwinder(function, steps);
}

// [bti c;]  adrp x16, slot;  ldr x17, [x16, :lo12:slot];  ...
uint64_t SlotOfStub(Bytes stub, uint64_t address) {
  const uint64_t start = WordAt(stub) == kBtiC ? 4 : 0;
  const uint32_t page = WordAt(stub, start), load = WordAt(stub, start + 4);
  if (!kAdrp.Has(page) || Rd(page) != 16 || (load & 0xffc003ff) != 0xf9400211) return 0;
  return AddressOf(page, address + start) + OffsetOf(load);
}

// It is the last address that goes into x0 before the first call.
uint64_t FindMain(const ElfFile& file, const Dynamic& dynamic) {
  const Function entry = {"", file.entry, file.At(file.entry).substr(0, 128)};
  std::vector<Step> steps;
  for (uint64_t offset = 0; offset < entry.code.size(); offset += steps.back().instruction.length) {
    const std::optional<Instruction> next = Decode(entry.code.substr(offset), file.entry + offset);
    if (!next || next->kind == Kind::kCall) break;
    steps.push_back({file.entry + offset, *next});
  }
  CompleteAddresses(entry, steps);
  uint64_t main = 0;
  for (const auto& [address, instruction] : steps) {
    if (instruction.memory == 0 || Rd(WordOf(entry, address)) != 0) continue;
    main = instruction.kind == Kind::kAddress ? instruction.memory
                                              : PointerAt(file, dynamic, instruction.memory);
  }
  return main;
}

}  // namespace
}  // namespace aarch64

const InstructionSet kAarch64Instructions = {
    .architecture = "aarch64",
    .zero = {"\0\0\0\0", 4},
    .flush_bits = 1 << 24,
    .decode = aarch64::Decode,
    .is_loaded_from = aarch64::IsLoadedFrom,
    .complete = aarch64::Complete,
    .slot_of_stub = aarch64::SlotOfStub,
    .find_main = aarch64::FindMain,
};

}  // namespace marchkit::audit
