#include "tools/audit/dispatch/trace.h"

#include <algorithm>
#include <set>
#include <utility>

#include "tools/audit/code/walk.h"
#include "tools/audit/code/x86_64/effects.h"
#include "tools/audit/dispatch/machine.h"
#include "tools/audit/dispatch/values.h"

namespace marchkit::audit {
namespace {

constexpr size_t kMostBlocks = 50000;
constexpr size_t kMostInner = 32;
// Each round may find checks on what the last one's checks guard.
constexpr int kMostTraceRounds = 4;
constexpr int64_t kCostOfJoin = 4;  // In instructions.

using How = Machine::Use::How;

class Tracer {
 public:
  Tracer(const Program& program, Node function, Knowledge& knowledge, int64_t& budget)
      : program_(program),
        node_(function),
        function_(program.map.functions[function]),
        knowledge_(knowledge),
        budget_(budget) {}

  std::optional<Plan> Run(bool is_resolver) {
    if (!Decode()) return std::nullopt;
    const std::set<int32_t> inner = InnerOffsets();
    for (int round = 1;; ++round) {
      Machine machine(program_, node_, inner, knowledge_);
      const Taint before = checks_;
      if (!Flow(machine)) return std::nullopt;
      if (checks_.strength() > 0)
        budget_ -= static_cast<int64_t>(blocks_.size() * blocks_.size() / 1024);
      const bool has_news = checks_.strength() > 0 && (MarkGuarded(blocks_) || checks_ != before);
      if (has_news && round < kMostTraceRounds) continue;
      knowledge_.AddSummary(node_, machine.summary);
      return PlanOf(machine, is_resolver);
    }
  }

 private:
  bool Decode() {
    Walk walk;
    WalkFunction(program_.file, function_, program_.scans.hints, walk);
    budget_ -= static_cast<int64_t>(function_.code.size());
    steps_ = std::move(walk.steps);
    std::ranges::sort(steps_, {}, &Step::address);
    blocks_ = FindBlocks(program_, function_, steps_);
    if (blocks_.size() > kMostBlocks) return false;
    after_check_.resize(blocks_.size());
    for (const Step& step : steps_)
      effects_.push_back(
          EffectsOf(function_.code.substr(step.address - function_.address), step.address));
    return true;
  }

  std::set<int32_t> InnerOffsets() const {
    std::set<int32_t> offsets;
    for (const Effects& effects : effects_) {
      const Operand& place = effects.slots[1];
      const bool is_part = effects.operation == Operation::kAddress && place.base != kNoRegister &&
                           place.base != kRsp && place.index == kNoRegister;
      const bool is_step = effects.operation == Operation::kAdd &&
                           place.type == Operand::Type::kImmediate && effects.slots[0].base != kRsp;
      if ((is_part || is_step) && place.value < INT32_MAX && offsets.size() < kMostInner)
        offsets.insert(static_cast<int32_t>(place.value));
    }
    return offsets;
  }

  bool IsKernel() const {
    if (program_.scans.functions[node_].has_cpuid) return false;
    if (function_.code.size() > kLargestDetector) return true;
    const auto calls_wide = [&](const Step& step) {
      const uint64_t target = step.instruction.target;
      const std::optional<Node> callee =
          target == 0 ? std::nullopt : program_.NodeAt(program_.pointers.Callee(target));
      return callee && *callee != node_ && program_.IsWide(*callee);
    };
    return std::ranges::any_of(blocks_, [&](const Block& block) {
      return block.is_guarded &&
             ((block.needs & ~Exempt()).any() ||
              std::any_of(steps_.begin() + block.begin, steps_.begin() + block.end, calls_wide));
    });
  }

  // Returns false if the budget runs out.
  bool Flow(Machine& machine) {
    std::vector<std::optional<Values>> starts(blocks_.size());
    std::set<uint32_t> pending;
    for (uint32_t i = 0; i < blocks_.size(); ++i) {
      if (blocks_[i].is_entry) pending.insert(i);
    }
    const bool is_kernel = IsKernel();
    Values unknown;
    unknown[kRsp].origin = Value::Origin::kStack;
    unknown[kRsp].offset = INT32_MIN / 2;
    while (!pending.empty()) {
      const uint32_t index = pending.extract(pending.begin()).value();
      Block& block = blocks_[index];
      budget_ -=
          block.end - block.begin + kCostOfJoin * static_cast<int64_t>(block.next.size() + 1);
      if (budget_ < 0) return false;
      std::optional<Values>& start = starts[index];
      if (!start) start = index == 0 ? Values::AtEntry(knowledge_.InputsOf(node_)) : unknown;
      machine.Enter(index, *start, block.is_guarded ? checks_ : Taint(), is_kernel);
      Taint decides;
      for (uint32_t i = block.begin; i < block.end; ++i)
        decides = machine.Run(steps_[i], effects_[i]);
      if (decides.strength() > 0 && (block.next.size() > 1 || block.may_leave)) {
        block.is_check = true;
        checks_ = checks_ | decides;
      }
      // The user may be able to force a side of a check too, as by a variable of the environment.
      const bool is_choice = block.is_guarded || block.is_check || after_check_[index];
      for (const uint32_t next : block.next) {
        if (block.is_check) after_check_[next] = true;
        // Where the sides of a check meet again, it has picked between what they hold.
        const auto differ = [&](const Value& mine, const Value& theirs) {
          for (const Value& value : {mine, theirs}) {
            if (is_choice &&
                (value.origin == Value::Origin::kAddress ||
                 (block.is_guarded && checks_.strength() > kFaint && mine.origin == theirs.origin)))
              machine.Choose(value);
            if (mine.origin != Value::Origin::kNone && theirs.origin != Value::Origin::kNone)
              machine.Escape(value, How::kLost);
          }
        };
        std::optional<Values>& there = starts[next];
        if (!there) {
          there = machine.values;
          pending.insert(next);
        } else if (there->Join(machine.values, differ)) {
          pending.insert(next);
        }
      }
    }
    return true;
  }

  Edge EdgeOf(const Machine::Use& use, Node target, bool is_chosen, bool is_resolver) const {
    const Block& block = blocks_[use.block];
    const bool is_call = use.how == How::kCalled;
    Edge edge = {
        .target = target, .block = checks_.strength() > 0 ? use.block : 0, .is_call = is_call};
    if (is_resolver && !is_call) {
      edge.guard = Guard::kIfunc;
      edge.weight = Edge::Weight::kOneOfSome;
    } else if (block.is_check && block.may_leave &&
               program_.pointers.Callee(steps_[block.end - 1].instruction.target) == use.address) {
      edge.guard = Guard::kBranch;
      edge.weight = Edge::Weight::kNone;
    } else if (is_chosen) {
      edge.guard = Guard::kPointer;
      edge.weight =
          is_call || use.how == How::kPassed ? Edge::Weight::kOneOfSome : Edge::Weight::kNone;
    } else if (block.is_guarded) {
      edge.guard = is_call ? Guard::kBranch : Guard::kPointer;
    }
    return edge;
  }

  Plan PlanOf(const Machine& machine, bool is_resolver) {
    std::set<uint64_t> used, used_behind_check;
    for (const auto& [address, block, how] : machine.uses) {
      if (how == How::kHeld || how == How::kLost) continue;
      used.insert(address);
      if (blocks_[block].is_guarded && how != How::kCalled) used_behind_check.insert(address);
    }
    Plan plan;
    plan.strength = std::max(checks_.strength(), machine.strongest);
    const auto add = [&](const Machine::Use& use) {
      const std::optional<Node> target =
          use.how == How::kCalled ? program_.NodeAt(use.address)
                                  : program_.TargetAt(program_.pointers.Callee(use.address));
      if (!target || *target == node_ || (use.how == How::kHeld && used.contains(use.address)))
        return;
      const auto choice = machine.choices.find(use.address);
      const bool is_chosen =
          choice != machine.choices.end() &&
          (use.block >= choice->second || use.how == How::kHeld || use.how == How::kLost);
      // What a check may choose, the user may be able to force.
      const bool is_forced = use.how == How::kLost && !blocks_[use.block].is_guarded &&
                             used_behind_check.contains(use.address);
      // A column of a table may be named by its own address.
      const auto table = machine.tables.lower_bound(use.address - kLargestRow);
      const bool is_table =
          !program_.IsFunction(*target) && table != machine.tables.end() && *table <= use.address;
      Edge& edge = plan.edges.emplace_back(
          EdgeOf(use, *target, is_chosen || is_forced || is_table, is_resolver));
      if (edge.weight == Edge::Weight::kOneOfSome && is_table)
        edge.weight = Edge::Weight::kOneOfTable;
    };
    std::ranges::for_each(machine.uses, add);
    for (uint32_t i = 0; i < blocks_.size(); ++i) {
      const Step& last = steps_[blocks_[i].end - 1];
      const bool falls_out = last.instruction.goes_on() && last.instruction.kind != Kind::kCall &&
                             last.instruction.kind != Kind::kPadding;
      if (falls_out && !function_.Holds(last.end())) add({last.end(), i, How::kCalled});
    }
    std::ranges::sort(plan.edges);
    plan.edges.erase(std::ranges::unique(plan.edges).begin(), plan.edges.end());
    if (checks_.strength() > 0) plan.blocks = std::move(blocks_);
    return plan;
  }

  const Program& program_;
  const Node node_;
  const Function& function_;
  Knowledge& knowledge_;
  int64_t& budget_;
  std::vector<Step> steps_;
  std::vector<Effects> effects_;  // For each step.
  std::vector<Block> blocks_;
  std::vector<bool> after_check_;  // For each block: whether a check leads straight to it.
  Taint checks_;                   // Of all that its checks branch on.
};

}  // namespace

std::optional<Plan> Trace(const Program& program, Node function, bool is_resolver,
                          Knowledge& knowledge, int64_t& budget) {
  if (budget < 0) return std::nullopt;
  return Tracer(program, function, knowledge, budget).Run(is_resolver);
}

}  // namespace marchkit::audit
