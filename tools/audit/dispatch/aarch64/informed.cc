#include "tools/audit/dispatch/aarch64/informed.h"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "toolchain/support/text.h"
#include "tools/audit/code/aarch64/words.h"
#include "tools/audit/code/walk.h"
#include "tools/audit/dispatch/names.h"
#include "tools/audit/dispatch/plans.h"

namespace marchkit::audit::aarch64 {
namespace {

// How often an answer is followed from a function to the next.
constexpr int kMostHops = 5;
// A larger function does more than tell its caller, or pass an answer on in a variable.
constexpr size_t kLargestTeller = 384;
constexpr uint64_t kHwcap = 16, kHwcap2 = 26;

std::string_view NameAt(const Program& program, uint64_t address) {
  if (Pointers::IsImport(address)) return program.ImportAt(address);
  const Function* function = program.map.Find(address);
  return function != nullptr && function->address == address ? function->name : "";
}

// Returns the address itself, or what the slot there holds.
uint64_t Through(const Program& program, uint64_t address) {
  const std::span<const Pointer> slot = program.pointers.Within(address, 1);
  return !slot.empty() && slot[0].in_got ? slot[0].target : address;
}

bool Asks(const Program& program, Node node) {
  const Scan& scan = program.scans.functions[node];
  bool calls_getauxval = false, catches_signal = false;
  for (const Reference reference : scan.references) {
    const uint64_t address = Through(program, reference.address);
    const std::string_view name = NameAt(program, address);
    calls_getauxval |= name.ends_with("getauxval");
    catches_signal |= name == "__sigsetjmp";
    // glibc's own libraries read the answer from the loader's variables.
    if (Pointers::IsImport(address) && (TellsOfCpu(name) || name == "_rtld_global_ro")) return true;
    if (reference.how != Reference::kTakes) continue;
    const Bytes text = program.file.At(address);
    if (text.starts_with("/proc/cpuinfo") || text.starts_with("/proc/self/auxv")) return true;
  }
  // It tries an instruction, and comes back from SIGILL if the CPU lacks it.
  const auto is_wide = [&](Node target) { return program.IsWide(target); };
  if (catches_signal && std::ranges::any_of(program.TargetsOf(node), is_wide)) return true;
  const auto names_hwcap = [](const Step& step) {
    return step.instruction.immediate == kHwcap || step.instruction.immediate == kHwcap2;
  };
  return scan.has_cpuid ||
         (calls_getauxval && std::ranges::any_of(StepsOf(program, node), names_hwcap));
}

// Returns the file's variables that a function stores in, or may through an address that it takes.
std::vector<uint64_t> VariablesSetBy(const Program& program, Node node) {
  const Function& function = program.map.functions[node];
  std::vector<uint64_t> variables;
  for (const auto& [at, instruction] : StepsOf(program, node)) {
    const uint64_t address = Through(program, instruction.memory);
    const bool may_set = address != instruction.memory || instruction.kind == Kind::kAddress ||
                         IsStore(WordAt(function.code, at - function.address));
    if (address != 0 && may_set && !Pointers::IsImport(address) && !program.IsConstant(address) &&
        program.map.Find(address) == nullptr) {
      variables.push_back(address);
    }
  }
  return variables;
}

// Whether a function calls what has been chosen, and so returns that one's result and no answer.
bool Dispatches(const Program& program, Node node) {
  return std::ranges::any_of(StepsOf(program, node), [](const Step& step) {
    const Instruction& instruction = step.instruction;
    return instruction.target == 0 &&
           (instruction.kind == Kind::kCall || instruction.kind == Kind::kJump);
  });
}

}  // namespace

std::vector<Step> StepsOf(const Program& program, Node node) {
  Walk walk;
  WalkFunction(program.file, program.map.functions[node], program.scans.hints, walk);
  std::ranges::sort(walk.steps, {}, &Step::address);
  return std::move(walk.steps);
}

bool Calls(const Program& program, Node caller, Node callee) {
  return std::ranges::any_of(program.scans.functions[caller].references, [&](Reference reference) {
    return reference.how == Reference::kCalls && program.NodeAt(reference.address) == callee;
  });
}

std::vector<bool> FindInformed(const Program& program) {
  std::vector<bool> informed(program.size());
  std::vector<Node> found;
  const auto add = [&](Node node) {
    if (!informed[node]) found.push_back(node);
    informed[node] = true;
  };
  for (Node node = 0; program.IsFunction(node); ++node) {
    if (Asks(program, node)) add(node);
  }
  for (const auto& [address, size] : ImportedAnswers(program.file, program.dynamic)) {
    if (!Pointers::IsImport(address)) std::ranges::for_each(program.ReadersOf(address), add);
  }
  std::set<uint64_t> variables;
  for (int hop = 0; hop < kMostHops; ++hop) {
    for (const Node node : std::exchange(found, {})) {
      const bool is_teller = hop == 0 || program.map.functions[node].code.size() <= kLargestTeller;
      const bool answers = is_teller && !Dispatches(program, node);
      for (const Node user : program.UsersOf(node)) {
        if (answers && Calls(program, user, node)) add(user);
      }
      if (!is_teller && hop > 1) continue;
      for (const uint64_t variable : VariablesSetBy(program, node)) {
        if (variables.insert(variable).second)
          std::ranges::for_each(program.NamersOf(variable), add);
      }
    }
  }
  // A resolver tells only the loader.
  for (const uint64_t address : Resolvers(program.file, program.dynamic)) {
    if (const auto node = program.NodeAt(address); node && program.IsFunction(*node)) add(*node);
  }
  return informed;
}

}  // namespace marchkit::audit::aarch64
