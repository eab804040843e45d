#include "tools/audit/dispatch/aarch64/reach.h"

#include <algorithm>
#include <set>
#include <utility>

#include "tools/audit/dispatch/aarch64/informed.h"
#include "tools/audit/dispatch/names.h"
#include "tools/audit/dispatch/plans.h"

namespace marchkit::audit::aarch64 {
namespace {

class Finder {
 public:
  Finder(const Program& program, std::vector<bool> informed)
      : program_(program),
        informed_(std::move(informed)),
        sources_(program.size()),
        needs_(program.size()),
        passes_(program.size(), ~Extensions()),
        wanted_(program.size()),
        guards_(program.size(), Guard::kNone) {
    for (Node node = 0; node < program.size(); ++node) {
      for (const Node target : program.TargetsOf(node)) sources_[target].push_back(node);
    }
    for (const uint64_t address : Resolvers(program.file, program.dynamic)) {
      if (const std::optional<Node> node = program.NodeAt(address)) resolvers_.insert(*node);
    }
  }

  std::vector<Reach> Run(const std::vector<Node>& also_entered) {
    FindNeeds();
    Enter(Roots(also_entered));
    SpreadGuards();
    std::vector<Reach> reaches;
    for (Node node = 0; program_.IsFunction(node); ++node) {
      reaches.push_back({Own(node) & wanted_[node] & passes_[node],
                         guards_[node] == Guard::kNone ? Guard::kBranch : guards_[node]});
    }
    return reaches;
  }

 private:
  Extensions Own(Node node) const {
    if (!program_.IsFunction(node)) return {};
    const Scan& scan = program_.scans.functions[node];
    return (scan.needs & ~Exempt()) | (scan.undecoded ? unknown_ : Extensions());
  }

  // An informed function chooses among the addresses that it takes.
  bool Chooses(Node node, Node target) const {
    return informed_[node] && !Calls(program_, node, target);
  }

  // Sets needs_ to what each node may run without a check once it is entered, and passes_.
  void FindNeeds() {
    std::set<Node> pending;
    for (Node node = 0; program_.IsFunction(node); ++node) {
      if (Own(node).any()) pending.insert(node);
    }
    while (!pending.empty()) {
      const Node node = pending.extract(pending.begin()).value();
      Extensions needs = Own(node);
      for (const Node target : program_.TargetsOf(node)) {
        if ((needs_[target] & ~needs).any() && !Chooses(node, target)) needs |= needs_[target];
      }
      if (informed_[node]) needs &= passes_[node] = Unavoidable(node, needs);
      if (std::exchange(needs_[node], needs | needs_[node]) != needs_[node]) {
        pending.insert(sources_[node].begin(), sources_[node].end());
      }
    }
  }

  // Returns those of `needs` that every path through a function meets.
  Extensions Unavoidable(Node node, const Extensions& needs) const {
    const Function& function = program_.map.functions[node];
    const std::vector<Step> steps = StepsOf(program_, node);
    // For each step, what some path to it has not met.
    std::vector<Extensions> avoided(steps.size());
    Extensions at_end;
    std::vector<std::pair<uint64_t, Extensions>> pending = {{function.address, needs}};
    while (!pending.empty()) {
      auto [address, unmet] = pending.back();
      pending.pop_back();
      const auto step = std::ranges::lower_bound(steps, address, {}, &Step::address);
      if (step == steps.end() || step->address != address) {
        at_end |= unmet;
        continue;
      }
      unmet &= ~avoided[step - steps.begin()];
      avoided[step - steps.begin()] |= unmet;
      const Instruction& instruction = step->instruction;
      unmet &= ~instruction.needs;
      Extensions beyond = unmet;
      bool returns = true;
      if (instruction.target != 0 && !function.Holds(instruction.target)) {
        const uint64_t callee = program_.pointers.Callee(instruction.target);
        if (const std::optional<Node> target = program_.NodeAt(callee)) beyond &= ~needs_[*target];
        returns = instruction.kind != Kind::kCall || program_.Returns(callee);
      }
      if (unmet.none() || !returns) continue;
      if (instruction.kind == Kind::kReturn || instruction.jumps_anywhere()) at_end |= unmet;
      if (instruction.kind == Kind::kCall) {
        pending.emplace_back(step->end(), beyond);
        continue;
      }
      if (instruction.target != 0) pending.emplace_back(instruction.target, beyond);
      if (instruction.goes_on()) pending.emplace_back(step->end(), unmet);
    }
    return needs & ~at_end;
  }

  std::vector<Node> Roots(std::vector<Node> roots) {
    const auto add = [&](uint64_t address) {
      if (const std::optional<Node> node = program_.NodeAt(address)) roots.push_back(*node);
    };
    const Dynamic& dynamic = program_.dynamic;
    for (const uint64_t address :
         {program_.file.entry, dynamic.Value(DT_INIT), dynamic.Value(DT_FINI)})
      add(address);
    for (const auto& [array, size] : {std::pair(DT_PREINIT_ARRAY, DT_PREINIT_ARRAYSZ),
                                      {DT_INIT_ARRAY, DT_INIT_ARRAYSZ},
                                      {DT_FINI_ARRAY, DT_FINI_ARRAYSZ}}) {
      for (const Pointer& pointer :
           program_.pointers.Within(dynamic.Value(array), dynamic.Value(size)))
        add(pointer.target);
    }
    for (Node node = 0; node < program_.size(); ++node) {
      if (!sources_[node].empty()) continue;
      // Code at a fixed address may make an address in ways that are not followed.
      if (program_.file.type == ET_EXEC) roots.push_back(node);
      guards_[node] = Guard::kUnreached;
    }
    std::set<Node> for_wide_callers;
    for (const Symbol& symbol : program_.dynamic.symbols) {
      const std::optional<Node> node =
          symbol.defined() ? program_.NodeAt(symbol.address) : std::nullopt;
      if (!node || needs_[*node].none()) continue;
      const auto checks = [&](Node source) {
        return Chooses(source, *node) || (needs_[*node] & passes_[source]).none();
      };
      if (StatesInstructionSet(symbol.name) || std::ranges::any_of(sources_[*node], checks)) {
        for_wide_callers.insert(*node);
        guards_[*node] = Guard::kCaller;
      } else {
        roots.push_back(*node);
      }
    }
    std::erase_if(roots, [&](Node node) { return for_wide_callers.contains(node); });
    return roots;
  }

  void Enter(std::vector<Node> pending) {
    for (const Node root : pending) wanted_[root].set();
    while (!pending.empty()) {
      const Node node = pending.back();
      pending.pop_back();
      for (const Node target : program_.TargetsOf(node)) {
        if (needs_[target].any() && Chooses(node, target)) {
          guards_[target] = resolvers_.contains(node) ? Guard::kIfunc : Guard::kPointer;
        } else if (const Extensions more = wanted_[node] & passes_[node] & ~wanted_[target];
                   more.any()) {
          wanted_[target] |= more;
          pending.push_back(target);
        }
      }
    }
  }

  // What only a chosen table or function leads to has the same evidence.
  void SpreadGuards() {
    std::vector<Node> pending;
    for (Node node = 0; node < program_.size(); ++node) {
      if (guards_[node] != Guard::kNone && wanted_[node].none()) pending.push_back(node);
    }
    for (size_t i = 0; i < pending.size(); ++i) {
      for (const Node target : program_.TargetsOf(pending[i])) {
        if (guards_[target] != Guard::kNone || wanted_[target].any()) continue;
        guards_[target] = guards_[pending[i]];
        pending.push_back(target);
      }
    }
  }

  const Program& program_;
  const Extensions unknown_ = ExtensionsNamed("unknown");
  const std::vector<bool> informed_;
  std::set<Node> resolvers_;
  // Each of these has an element for each node.
  std::vector<std::vector<Node>> sources_;  // Those that have it as a target.
  std::vector<Extensions> needs_;
  std::vector<Extensions> passes_;  // What it has no check for.
  std::vector<Extensions> wanted_;  // What it is reached without a check for.
  std::vector<Guard> guards_;
};

}  // namespace

std::vector<Reach> FindReach(const Program& program, const std::vector<Node>& also_entered) {
  std::vector<bool> informed = FindInformed(program);
  if (std::ranges::count(informed, true) == 0) return {};
  return Finder(program, std::move(informed)).Run(also_entered);
}

}  // namespace marchkit::audit::aarch64
