#include "tools/audit/code/startup.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "toolchain/support/elf/eh_frame.h"
#include "tools/audit/code/instruction_set.h"

namespace marchkit::audit {
namespace {

// Past these limits code is merely not marked as certain.
constexpr int kDeepestCall = 64;
constexpr int kMostInstructions = 200000;
constexpr uint64_t kMostInitialisers = 65536;

std::vector<uint64_t> Initialisers(const ElfFile& file, const Dynamic& dynamic) {
  std::vector<Extent> arrays = {
      {dynamic.Value(DT_PREINIT_ARRAY), dynamic.Value(DT_PREINIT_ARRAYSZ)},
      {dynamic.Value(DT_INIT_ARRAY), dynamic.Value(DT_INIT_ARRAYSZ)}};
  // A static program has only the section.
  if (const Section* section = file.FindSection(".init_array"); section && dynamic.tags.empty()) {
    arrays.push_back({section->address, section->bytes.size()});
  }
  std::vector<uint64_t> functions = {dynamic.Value(DT_INIT)};
  for (const Extent& array : arrays) {
    for (uint64_t i = 0; i < std::min(array.size / 8, kMostInitialisers); ++i) {
      functions.push_back(PointerAt(file, dynamic, array.address + 8 * i));
    }
  }
  return functions;
}

class StartupWalker {
 public:
  StartupWalker(const ElfFile& file, const Dynamic& dynamic, const CodeMap& map)
      : file_(file), set_(*InstructionSetOf(file)), dynamic_(dynamic), map_(map) {}

  // Follows a function in order of address, keeping the places where some path
  // has still to go on. An instruction is certain when it is the only such place.
  // Returns false on meeting CPUID, since what follows may depend on its answer.
  bool Follow(uint64_t start, int depth = 0) {
    if (depth > kDeepestCall || !followed_.insert(start).second) return !asks_cpu_.contains(start);
    std::set<uint64_t> seen = {start};
    std::set<uint64_t> pending = {start};
    bool has_flush_bits = false;
    while (!pending.empty() && budget_-- > 0) {
      const bool certain = pending.size() == 1;
      const uint64_t address = pending.extract(pending.begin()).value();
      const auto [function, instruction] = At(address);
      if (!instruction) break;
      const Kind kind = instruction->kind;
      if (certain && instruction->needs.any()) result_.certain[function] |= instruction->needs;
      has_flush_bits |= instruction->immediate == set_.flush_bits;
      result_.flushes_denormals |= has_flush_bits && kind == Kind::kSetFloatMode;

      if (kind == Kind::kCpuid ||
          (kind == Kind::kCall && certain && !Follow(Destination(*instruction), depth + 1))) {
        asks_cpu_.insert(start);
        return false;
      }
      // A call on only some paths may be one that never returns.
      if (instruction->stops() || (kind == Kind::kCall && !certain)) break;
      const auto go_to = [&](uint64_t next) {
        if (seen.insert(next).second) pending.insert(next);
      };
      if (kind == Kind::kJump || kind == Kind::kBranch) go_to(Destination(*instruction));
      if (kind == Kind::kJump) continue;
      if (map_.Find(address + instruction->length) != function) break;
      go_to(address + instruction->length);
    }
    return true;
  }

  Startup& result() { return result_; }

 private:
  std::pair<const Function*, std::optional<Instruction>> At(uint64_t address) const {
    const Function* function = map_.Find(address);
    if (function == nullptr) return {};
    return {function, set_.decode(function->code.substr(address - function->address), address)};
  }

  // Goes through the global offset table too. Returns 0 for an unknown place.
  uint64_t Destination(const Instruction& instruction) const {
    if (instruction.memory == 0) return instruction.target;
    const auto relocation = std::ranges::lower_bound(dynamic_.relocations, instruction.memory, {},
                                                     &Relocation::address);
    // Any other pointer is a variable, which a dispatcher may have changed.
    const bool is_fixed = relocation != dynamic_.relocations.end() &&
                          relocation->address == instruction.memory &&
                          RelocationTypesOf(file_).IsOfGot(relocation->type);
    return is_fixed ? PointerAt(file_, dynamic_, instruction.memory) : 0;
  }

  const ElfFile& file_;
  const InstructionSet& set_;
  const Dynamic& dynamic_;
  const CodeMap& map_;
  std::set<uint64_t> followed_;
  std::set<uint64_t> asks_cpu_;
  int budget_ = kMostInstructions;
  Startup result_;
};

}  // namespace

Startup FollowStartup(const ElfFile& file, const Dynamic& dynamic, const CodeMap& map,
                      bool is_program) {
  StartupWalker walker(file, dynamic, map);
  for (const uint64_t initialiser : Initialisers(file, dynamic)) walker.Follow(initialiser);
  if (is_program) {
    walker.Follow(file.entry);
    walker.Follow(InstructionSetOf(file)->find_main(file, dynamic));
  }
  return std::move(walker.result());
}

}  // namespace marchkit::audit
