#include "tools/audit/dispatch/plans.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "tools/audit/dispatch/names.h"

namespace marchkit::audit {
namespace {

// The work is held to a number of steps, each about that of one instruction.
int64_t BudgetFor(uint64_t bytes) {
  return static_cast<int64_t>(10'000'000 + std::min(2 * bytes, 60'000'000 + bytes / 4));
}
constexpr int64_t kFirstForAnswers = 1'000'000;
constexpr int64_t kMostForAnswers = 30'000'000;
// A function of up to this size may just fetch a member for its caller.
constexpr size_t kLargestAccessor = 256;
constexpr uint64_t kLargestAnswer = 1024;

}  // namespace

std::vector<uint64_t> Resolvers(const ElfFile& file, const Dynamic& dynamic) {
  std::vector<uint64_t> resolvers;
  for (const std::vector<Symbol>* symbols : {&file.symbols, &dynamic.symbols}) {
    for (const Symbol& symbol : *symbols) {
      if (symbol.defined() && symbol.type == STT_GNU_IFUNC) resolvers.push_back(symbol.address);
    }
  }
  const auto add = [&](const std::vector<Relocation>& relocations) {
    for (const Relocation& relocation : relocations) {
      if (relocation.type == RelocationTypesOf(file).indirect)
        resolvers.push_back(relocation.addend);
    }
  };
  add(dynamic.relocations);
  // A static program has its relocations in a section alone.
  const auto section = std::ranges::find(file.sections, SHT_RELA, &Section::type);
  if (file.type == ET_EXEC && dynamic.tags.empty() && section != file.sections.end())
    add(ParseRelocations(section->bytes));
  return resolvers;
}

// A program has its own copy of another library's variable.
std::vector<std::pair<uint64_t, uint64_t>> ImportedAnswers(const ElfFile& file,
                                                           const Dynamic& dynamic) {
  std::vector<std::pair<uint64_t, uint64_t>> answers;
  for (size_t i = 0; i < dynamic.symbols.size(); ++i) {
    const Symbol& symbol = dynamic.symbols[i];
    if (!symbol.defined() && TellsOfCpu(symbol.name))
      answers.emplace_back(Pointers::AddressOfImport(i), kLargestAnswer);
  }
  for (const Relocation& relocation : dynamic.relocations) {
    if (relocation.type != RelocationTypesOf(file).copy ||
        relocation.symbol >= dynamic.symbols.size())
      continue;
    const Symbol& symbol = dynamic.symbols[relocation.symbol];
    if (TellsOfCpu(symbol.name))
      answers.emplace_back(relocation.address, std::min(symbol.size, kLargestAnswer));
  }
  answers.resize(std::min<size_t>(answers.size(), kLargestAnswer));
  return answers;
}

bool HasIfunc(const ElfFile& file, const Dynamic& dynamic) {
  return !Resolvers(file, dynamic).empty();
}

bool AsksCpu(const ElfFile& file, const Dynamic& dynamic, const Scans& scans) {
  return std::ranges::any_of(scans.functions, &Scan::has_cpuid) || HasIfunc(file, dynamic) ||
         !ImportedAnswers(file, dynamic).empty();
}

Plans::Plans(const Program& program)
    : program_(program), knowledge_(program), budget_(BudgetFor(program.map.total_bytes)) {
  for (Node node = 0; program.IsFunction(node); ++node) {
    if (program.scans.functions[node].has_cpuid) knowledge_.stale[kAnswer].insert(node);
  }
  for (const uint64_t address : Resolvers(program.file, program.dynamic)) {
    if (const std::optional<Node> node = program.NodeAt(address); node && program.IsFunction(*node))
      resolvers_.insert(*node);
  }
  knowledge_.stale[kAnswer].insert(resolvers_.begin(), resolvers_.end());
  for (const auto& [address, size] : ImportedAnswers(program.file, program.dynamic))
    knowledge_.AddVariable(address, size, kAnswer);
  FollowAnswers(kFirstForAnswers);
}

// Where the answers seem to reach everything, following them must not use up the budget.
bool Plans::FollowAnswers(int64_t most) {
  const int64_t reserve = std::max(budget_ / 2, budget_ - most);
  budget_ -= reserve;
  const bool has_worked = Settle(kFaint);
  budget_ = reserve + std::max<int64_t>(budget_, 0);
  FindChoosers();
  return has_worked;
}

bool Plans::FollowAnswersFurther() {
  const bool has_worked = FollowAnswers(kMostForAnswers);
  Postpone();
  return has_worked;
}

void Plans::Postpone() {
  for (std::set<Node>& some : knowledge_.stale) owed_.merge(std::exchange(some, {}));
}

void Plans::FindChoosers() {
  choosers_.resize(program_.size());
  for (const Pointer& pointer : program_.pointers.all()) {
    const std::optional<Node> node =
        pointer.in_got ? std::nullopt : program_.TargetAt(pointer.target);
    if (!node || !program_.IsFunction(*node) ||
        program_.map.functions[*node].code.size() > kLargestAccessor ||
        knowledge_.SummaryOf(*node).result.own < kAnswer - 2) {
      continue;
    }
    for (const Pointer& beside :
         program_.pointers.Within(pointer.slot - kLargestRow, 2 * kLargestRow)) {
      if (const std::optional<Node> option = program_.TargetAt(beside.target))
        choosers_[*option] = Guard::kPointer;
    }
  }
  for (const Node resolver : resolvers_) {
    if (Of(resolver) == nullptr) continue;
    for (const Edge& edge : Of(resolver)->edges) {
      if (edge.guard == Guard::kIfunc) choosers_[edge.target] = Guard::kIfunc;
    }
  }
}

const Plan* Plans::Of(Node node) const {
  const auto found = plans_.find(node);
  return found == plans_.end() ? nullptr : &found->second;
}

bool Plans::Include(const std::vector<Node>& functions) {
  const auto include = [&](Node function) {
    if (knowledge_.of_interest.insert(function).second) knowledge_.stale[kAnswer].insert(function);
  };
  for (const Node function : functions) {
    include(function);
    for (const Node callee : program_.TargetsOf(function)) {
      if (program_.IsFunction(callee) &&
          (program_.map.functions[callee].code.size() <= kLargestAccessor ||
           owed_.contains(callee)))
        include(callee);
    }
  }
  return Settle(kFaint + 1);
}

bool Plans::TrustArguments(const std::vector<Node>& functions) {
  for (const Node function : functions) {
    for (int i = 0; i < kArguments; ++i) knowledge_.AddInput(function, function, i, kFaint, 0);
  }
  return Settle(kFaint + 1);
}

// The strongest news comes first, in case the budget runs out. It goes in sweeps, so that a
// function that many others make stale is traced once for them all.
bool Plans::Settle(Strength least) {
  bool has_worked = false;
  for (Node next = 0; budget_ >= 0; has_worked = true) {
    const auto stale = std::find_if_not(knowledge_.stale.rbegin(), knowledge_.stale.rend(),
                                        [](const std::set<Node>& some) { return some.empty(); });
    if (knowledge_.stale.rend() - stale <= least) break;
    const auto found = stale->lower_bound(next);
    const Node function = found == stale->end() ? *stale->begin() : *found;
    for (std::set<Node>& some : knowledge_.stale) some.erase(function);
    next = function + 1;
    if (std::optional<Plan> plan =
            Trace(program_, function, resolvers_.contains(function), knowledge_, budget_))
      plans_[function] = *std::move(plan);
  }
  if (least > kFaint) Postpone();
  return has_worked;
}

}  // namespace marchkit::audit
