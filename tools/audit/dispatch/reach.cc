#include "tools/audit/dispatch/reach.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <deque>
#include <optional>
#include <utility>

#include "tools/audit/code/effects.h"
#include "tools/audit/dispatch/names.h"
#include "tools/audit/dispatch/plans.h"

namespace marchkit::audit {
namespace {

// Each round traces the functions on the unguarded ways to wide code, twice as far back as the
// last.
constexpr int kMostRounds = 12;
constexpr int kRoundsOfCallers = 3;
constexpr int kMostSteps = 12;
constexpr size_t kLongestPrologue = 512;
constexpr int kManyKernels = 100;

class Finder {
 public:
  Finder(const Program& program, std::vector<Node> entries)
      : program_(program), plans_(program), entries_(std::move(entries)) {
    const Dynamic& dynamic = program.dynamic;
    for (const uint64_t address :
         {program.file.entry, dynamic.Value(DT_INIT), dynamic.Value(DT_FINI)})
      Enter(address);
    for (const auto& [array, size] : {std::pair(DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ),
                                      {DT_INIT_ARRAY, DT_INIT_ARRAYSZ},
                                      {DT_FINI_ARRAY, DT_FINI_ARRAYSZ}}) {
      for (const Pointer& pointer :
           program.pointers.Within(dynamic.Value(array), dynamic.Value(size)))
        Enter(pointer.target);
    }
  }

  std::vector<Reach> Run() {
    for (int round = 0;; ++round) {
      FindNeeds();
      FindGuards();
      Spread();
      if (round == kMostRounds || !LearnMore(round)) break;
    }
    std::vector<Reach> reaches;
    for (Node node = 0; program_.IsFunction(node); ++node) {
      reaches.push_back({Unguarded(node), wanted_[node].all()             ? Guard::kBranch
                                          : guards_[node] == Guard::kNone ? Guard::kUnreached
                                                                          : guards_[node]});
    }
    return reaches;
  }

 private:
  void Enter(uint64_t address) {
    if (const std::optional<Node> node = program_.NodeAt(address); node && address != 0)
      entries_.push_back(*node);
  }

  // Handing on the address of what is chosen elsewhere does not run it.
  Guard GuardOf(const Edge& edge) const {
    return edge.is_call || edge.guard != Guard::kNone ? edge.guard : plans_.ChooserOf(edge.target);
  }

  void ForEachEdge(Node node, const auto& visit) const {
    if (const Plan* plan = plans_.Of(node)) {
      for (Edge edge : plan->edges) {
        edge.guard = GuardOf(edge);
        visit(edge);
      }
    } else {
      for (const Node target : program_.TargetsOf(node)) {
        visit(Edge{.target = target,
                   .guard = program_.IsFunction(node) ? Guard::kNone : plans_.ChooserOf(target)});
      }
    }
  }

  Extensions Undecoded(Node node) const {
    return program_.scans.functions[node].undecoded ? unknown_ : Extensions();
  }

  Extensions Own(Node node) const {
    return program_.IsFunction(node)
               ? (program_.scans.functions[node].needs & counted_) | Undecoded(node)
               : Extensions();
  }

  Extensions OwnUnguarded(Node node) const {
    const Plan* plan = plans_.Of(node);
    if (plan == nullptr || plan->blocks.empty()) return Own(node);
    Extensions needs = Undecoded(node);
    for (const Block& block : plan->blocks) {
      if (!block.is_guarded) needs |= block.needs;
    }
    return needs & Own(node);
  }

  // What a node needs before any check, with all that it leads to.
  Extensions Plain(Node node) const {
    Extensions needs = OwnUnguarded(node);
    ForEachEdge(node, [&](const Edge& edge) {
      if (edge.guard == Guard::kNone) needs |= needs_[edge.target];
    });
    return needs;
  }

  // What it needs whichever way its checks go, as when the fallback is itself built for a new CPU.
  Extensions OnEverySide(Node node) const {
    const Plan* plan = plans_.Of(node);
    if (plan == nullptr) return {};
    std::vector<Extensions> held(std::max<size_t>(plan->blocks.size(), 1));
    for (size_t i = 0; i < plan->blocks.size(); ++i) held[i] = plan->blocks[i].needs & Own(node);
    Extensions common;
    common.set();
    for (const Edge& edge : plan->edges) {
      if (edge.weight == Edge::Weight::kWhole && GuardOf(edge) == edge.guard)
        held[edge.block] |= needs_[edge.target];
      if (edge.weight != Edge::Weight::kWhole || !edge.is_call) common &= needs_[edge.target];
    }
    for (const Edge& edge : plan->edges) {
      // A table stands for all that is in it, of which the answer picks one.
      if (edge.weight == Edge::Weight::kOneOfSome && program_.IsFunction(edge.target))
        held[edge.block] |= common;
    }
    return plan->blocks.empty() ? held[0] : Unavoidable(plan->blocks, std::move(held));
  }

  Extensions Forced(Node node) const {
    return plans_.Of(node) == nullptr ? Extensions() : needs_[node] & ~Plain(node);
  }

  // Returns those whose arguments may stand for an answer although they are constants: a kernel
  // passes them "yes", or they call what another function calls only behind a check.
  std::vector<Node> Forks(const std::vector<Node>& suspects) const {
    std::vector<bool> is_checked(program_.size()), serves_kernel(program_.size());
    for (Node node = 0; program_.IsFunction(node); ++node) {
      const bool is_kernel = Own(node).any() && guards_[node] != Guard::kNone;
      ForEachEdge(node, [&](const Edge& edge) {
        if (edge.guard == Guard::kBranch && Own(edge.target).any() && Own(node).none())
          is_checked[edge.target] = true;
        if (is_kernel && Own(edge.target).none()) serves_kernel[edge.target] = true;
      });
    }
    std::vector<Node> forks;
    for (const Node node : suspects) {
      bool is_fork = serves_kernel[node];
      ForEachEdge(node, [&](const Edge& edge) {
        is_fork |= edge.is_call && edge.guard == Guard::kNone && is_checked[edge.target];
      });
      if (is_fork) forks.push_back(node);
    }
    return forks;
  }

  // The cheap and the sure come first. Returns whether anything was left to try.
  bool LearnMore(int round) {
    for (const int steps : {std::min(2 << round, kMostSteps / 2), kMostSteps}) {
      std::vector<Node> suspects = Suspects(steps);
      // Kernels are large, and most drop out once their callers are traced.
      const bool is_early = round < kRoundsOfCallers && steps != kMostSteps;
      if (is_early) std::erase_if(suspects, [&](Node node) { return Own(node).any(); });
      const bool has_traced = plans_.Include(suspects);
      if (TrustLadders() || has_traced) return true;
      if (!is_early && plans_.TrustArguments(Forks(suspects))) return true;
    }
    return false;
  }

  // Returns the functions from which wide code is reached without a check, in up to so many steps.
  std::vector<Node> Suspects(int most_steps) const {
    std::vector<bool> seen(program_.size());
    std::vector<Node> suspects, level;
    const auto add = [&](Node node) {
      if (!seen[node] && (wanted_[node] & needs_[node]).any()) level.push_back(node);
      seen[node] = true;
    };
    for (Node node = 0; program_.IsFunction(node); ++node) {
      if (Unguarded(node).any()) add(node);
    }
    for (int steps = 0; steps <= most_steps && !level.empty(); ++steps) {
      for (const Node node : std::exchange(level, {})) {
        if (program_.IsFunction(node)) suspects.push_back(node);
        std::ranges::for_each(users_[node], add);
      }
    }
    return suspects;
  }

  Extensions Unguarded(Node node) const {
    return Own(node).none() ? Extensions()
                            : wanted_[node] & (OwnUnguarded(node) | (Own(node) & Forced(node)));
  }

  bool IsNearCheck(Node node, int steps) const {
    const Plan* plan = plans_.Of(node);
    if (plan != nullptr && plan->strength > kFaint) return true;
    return steps > 0 && std::ranges::any_of(program_.UsersOf(node), [&](Node user) {
             return IsNearCheck(user, steps - 1);
           });
  }

  // A list with entries for several generations of CPUs, which code that checks the CPU goes
  // through, is a list of options. Code built for one CPU makes no such list. Returns whether any
  // is new.
  bool TrustLadders() {
    static const Extensions rungs[] = {ExtensionsNamed("avx512f"), ExtensionsNamed("avx avx2 fma"),
                                       ExtensionsNamed("sse3 ssse3 sse4.1")};
    bool is_news = false;
    for (Node node = 0; node < program_.size(); ++node) {
      if (program_.IsFunction(node) && plans_.Of(node) == nullptr) continue;
      std::bitset<std::size(rungs)> seen;
      std::vector<Node> options;
      ForEachEdge(node, [&](const Edge& edge) {
        if (edge.is_call || needs_[edge.target].none()) return;
        // What an option leads to may well lead on to all the others, so its own code says more.
        Extensions needs = Own(edge.target);
        for (const Node entry : program_.TargetsOf(edge.target)) {
          if (!program_.IsFunction(edge.target)) needs |= Own(entry);
        }
        if (needs.none()) needs = needs_[edge.target];
        const auto* rung = std::ranges::find_if(
            rungs, [&](const Extensions& some) { return (needs & some).any(); });
        if (rung == std::end(rungs)) return;
        seen.set(rung - rungs);
        options.push_back(edge.target);
      });
      const auto is_of_ifunc = [&](Node option) {
        return plans_.ChooserOf(option) == Guard::kIfunc;
      };
      if (seen.count() < 2 || !(IsNearCheck(node, 1) || std::ranges::any_of(options, is_of_ifunc)))
        continue;
      for (const Node option : options) is_news |= plans_.TrustOption(option);
    }
    return is_news;
  }

  void FindNeeds() {
    needs_.assign(program_.size(), {});
    users_.resize(program_.size());
    for (std::vector<Node>& users : users_) users.clear();
    std::deque<Node> pending;
    std::vector<bool> is_pending(program_.size());
    const auto push = [&](Node node) {
      if (!is_pending[node]) pending.push_back(node);
      is_pending[node] = true;
    };
    for (Node node = 0; node < program_.size(); ++node) {
      ForEachEdge(node, [&](const Edge& edge) { users_[edge.target].push_back(node); });
      if (Own(node).any()) push(node);
    }
    for (; !pending.empty(); pending.pop_front()) {
      const Node node = pending.front();
      is_pending[node] = false;
      const Extensions needs = Plain(node) | OnEverySide(node);
      if (std::exchange(needs_[node], needs) != needs) std::ranges::for_each(users_[node], push);
    }
  }

  // Gives each node that some guarded edge leads to the nearest such edge's guard.
  void FindGuards() {
    guards_.assign(program_.size(), Guard::kNone);
    std::deque<Node> pending;
    const auto mark = [&](Node node, Guard guard) {
      if (guard == Guard::kNone || guards_[node] != Guard::kNone) return;
      guards_[node] = guard;
      pending.push_back(node);
    };
    const auto drain = [&] {
      for (; !pending.empty(); pending.pop_front()) {
        ForEachEdge(pending.front(),
                    [&](const Edge& edge) { mark(edge.target, guards_[pending.front()]); });
      }
    };
    for (Node node = 0; program_.IsFunction(node); ++node)
      ForEachEdge(node, [&](const Edge& edge) { mark(edge.target, edge.guard); });
    drain();
    dispatches_ = false;
    for (Node node = 0; program_.IsFunction(node); ++node) {
      dispatches_ |=
          Own(node).any() && (guards_[node] != Guard::kNone || OwnUnguarded(node) != Own(node));
    }
    if (!dispatches_) return;
    ForEachExport([&](Node node, const Symbol& symbol) {
      if (needs_[node].any() && (StatesInstructionSet(symbol.name) || TakesWideVector(node)))
        mark(node, Guard::kCaller);
    });
    drain();
    const Extensions mostly = MostlyGuarded();
    ForEachExport([&](Node node, const Symbol& symbol) {
      // A weak one is a template's instance.
      const auto is_wide = [&](Node other) { return Own(other).any(); };
      const std::vector<Node>& targets = program_.TargetsOf(node);
      const bool is_spare = is_wide(node) || symbol.binding == STB_WEAK || targets.size() <= 2 ||
                            std::ranges::any_of(targets, is_wide);
      if ((needs_[node] & mostly).any() && program_.UsersOf(node).empty() && is_spare)
        mark(node, Guard::kCaller);
    });
    drain();
  }

  // Returns the extensions that many functions use, nearly all of them behind a check. An export
  // that needs one, and that the file itself has no use for, came in with their objects.
  Extensions MostlyGuarded() const {
    std::array<int, Extensions().size()> guarded = {}, all = {};
    for (Node node = 0; program_.IsFunction(node); ++node) {
      const Extensions own = Own(node);
      for (size_t i = 0; own.any() && i < own.size(); ++i) {
        all[i] += own[i] && (guards_[node] != Guard::kNone || wanted_.empty() || wanted_[node][i])
                      ? 1
                      : 0;
        guarded[i] += own[i] && guards_[node] != Guard::kNone ? 1 : 0;
      }
    }
    Extensions mostly;
    for (size_t i = 0; i < mostly.size(); ++i)
      mostly[i] = guarded[i] >= kManyKernels && 10 * guarded[i] >= 9 * all[i];
    return mostly;
  }

  // Whether its first instructions read an argument in YMM0 or ZMM0, which only wide code can pass.
  bool TakesWideVector(Node node) const {
    if (!program_.IsFunction(node)) return false;
    const Function& function = program_.map.functions[node];
    for (uint64_t offset = 0; offset < std::min(function.code.size(), kLongestPrologue);) {
      const std::optional<Instruction> instruction = Decode(function.code.substr(offset), 0);
      if (!instruction || !instruction->goes_on() || instruction->kind == Kind::kCall) break;
      const Effects effects = EffectsOf(function.code.substr(offset), 0);
      const auto is_first = [](const Operand& operand) {
        return operand.type == Operand::Type::kRegister && operand.base == kXmm0;
      };
      // One with the same register throughout just makes a constant.
      const bool is_idiom = std::ranges::all_of(effects.operands(), [&](const Operand& operand) {
        return operand.type != Operand::Type::kMemory &&
               (operand.base == kNoRegister || is_first(operand));
      });
      bool is_written = false;
      for (const Operand& operand : effects.operands()) {
        if (is_first(operand) && operand.is_read && operand.size > 16 && !is_idiom) return true;
        is_written |= is_first(operand) && operand.is_written;
      }
      if (is_written) break;
      offset += instruction->length;
    }
    return false;
  }

  void ForEachExport(const auto& visit) const {
    for (const Symbol& symbol : program_.dynamic.symbols) {
      if (!symbol.defined() || symbol.binding == STB_LOCAL || symbol.type == STT_TLS ||
          symbol.section == SHN_ABS)
        continue;
      if (const std::optional<Node> node = program_.NodeAt(symbol.address)) visit(*node, symbol);
    }
  }

  void Spread() {
    wanted_.assign(program_.size(), {});
    std::deque<Node> pending;
    const auto want = [&](Node node, const Extensions& extensions) {
      if ((extensions & ~wanted_[node]).any()) pending.push_back(node);
      wanted_[node] |= extensions;
    };
    const Extensions all = ~Extensions();
    for (const Node node : entries_) want(node, all);
    // What the file itself runs behind a check, it exports to callers who have to check too.
    ForEachExport([&](Node node, const Symbol&) {
      if (guards_[node] == Guard::kNone) want(node, all);
    });
    for (Node node = 0; node < program_.size() && !dispatches_; ++node) want(node, all);
    for (; !pending.empty(); pending.pop_front()) {
      const Node node = pending.front();
      const Extensions forced = wanted_[node] & Forced(node);
      ForEachEdge(node, [&](const Edge& edge) {
        want(edge.target, edge.guard == Guard::kNone ? wanted_[node] : forced);
      });
    }
  }

  const Program& program_;
  Plans plans_;
  // No compiler emits VIA's PadLock, and no CPU of another vendor has it, so its users all check.
  const Extensions counted_ = ~(Exempt() | ExtensionsNamed("padlock"));
  const Extensions unknown_ = ExtensionsNamed("unknown");
  std::vector<Node> entries_;
  bool dispatches_ = false;  // Whether a check guards any wide code at all.
  // For each node:
  std::vector<Extensions> needs_;  // What it cannot run without, with all that it leads to.
  std::vector<std::vector<Node>> users_;
  std::vector<Guard> guards_;
  std::vector<Extensions>
      wanted_;  // The extensions for which it counts as reached without a check.
};

}  // namespace

std::vector<Reach> FindReach(const Program& program, const std::vector<Node>& also_entered) {
  return Finder(program, also_entered).Run();
}

}  // namespace marchkit::audit
