#include "tools/audit/code/aarch64/addresses.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <iterator>
#include <utility>

#include "tools/audit/code/aarch64/words.h"

namespace marchkit::audit::aarch64 {
namespace {

constexpr uint32_t kNoStep = UINT32_MAX;
constexpr uint32_t kSavedByCallee = 0x1ff80000;  // x19 to x28.

// The addresses that the general registers are known to hold.
struct Registers {
  bool Has(uint32_t index) const { return (known >> index & 1) != 0; }
  void Forget(uint32_t index) { known &= ~(1u << index); }
  void Set(uint32_t index, uint64_t value) {
    values[index] = value;
    if (index < 31) known |= 1u << index;
  }

  uint32_t known = 0;
  std::array<uint64_t, 32> values;
};

void RunLoadOrStore(uint32_t word, Instruction& instruction, Registers& registers) {
  if (registers.Has(Rn(word)) && !kLoadLiteral.Has(word)) {
    instruction.memory = registers.values[Rn(word)] + (kWithOffset.Has(word) ? OffsetOf(word) : 0);
  }
  const bool is_vector = Field(word, 26, 1) != 0;
  if (is_vector || (IsStore(word) && !kLoadLiteral.Has(word))) return;
  registers.Forget(Rd(word));
  if (kPair.Has(word)) registers.Forget(Field(word, 10, 5));
}

void Run(uint32_t word, Step& step, Registers& registers) {
  constexpr Encoding kOfImmediate = {0x1c000000, 0x10000000},
                     kOfRegisters = {0x0e000000, 0x0a000000};
  Instruction& instruction = step.instruction;
  if (kAdrp.Has(word) || kAdr.Has(word)) {
    registers.Set(Rd(word), AddressOf(word, step.address));
  } else if (registers.known == 0) {
    return;
  } else if (kAddImmediate.Has(word) && registers.Has(Rn(word))) {
    instruction.kind = Kind::kAddress;
    instruction.memory = registers.values[Rn(word)] + Field(word, 10, 12);
    registers.Set(Rd(word), instruction.memory);
  } else if (kMoveRegister.Has(word) && registers.Has(Field(word, 16, 5))) {
    registers.Set(Rd(word), registers.values[Field(word, 16, 5)]);
  } else if (kLoadOrStore.Has(word)) {
    RunLoadOrStore(word, instruction, registers);
  } else if (kOfImmediate.Has(word) || kOfRegisters.Has(word)) {
    // CCMP has flags where the others have their result.
    if (!Encoding{0x1fe00000, 0x1a400000}.Has(word)) registers.Forget(Rd(word));
  } else if (instruction.kind == Kind::kCall) {
    registers.known &= kSavedByCallee;
  }
}

}  // namespace

void CompleteAddresses(const Function& function, std::vector<Step>& steps) {
  // For each word, the step there that is still to be run.
  std::vector<uint32_t> waiting(function.code.size() / 4 + 1, kNoStep);
  for (uint32_t i = 0; i < steps.size(); ++i)
    waiting[(steps[i].address - function.address) / 4] = i;
  std::vector<uint32_t> order;
  std::ranges::copy_if(waiting, std::back_inserter(order), [](uint32_t i) { return i != kNoStep; });
  const auto waits = [&](uint64_t address) {
    return function.Holds(address) && waiting[(address - function.address) / 4] != kNoStep;
  };

  // The cases of a switch start as its jump leaves the registers.
  Registers at_switch = {};
  std::vector<std::pair<uint64_t, Registers>> pending;
  for (const uint32_t first : order) {
    if (waits(steps[first].address)) pending.emplace_back(steps[first].address, at_switch);
    while (!pending.empty()) {
      auto [address, registers] = pending.back();
      pending.pop_back();
      while (waits(address)) {
        const uint64_t offset = address - function.address;
        Step& step = steps[std::exchange(waiting[offset / 4], kNoStep)];
        const Instruction& instruction = step.instruction;
        Run(WordAt(function.code, offset), step, registers);
        if (waits(instruction.target)) pending.emplace_back(instruction.target, registers);
        if (instruction.jumps_anywhere()) at_switch = registers;
        if (!instruction.goes_on()) break;
        address = step.end();
      }
    }
  }
}

}  // namespace marchkit::audit::aarch64
