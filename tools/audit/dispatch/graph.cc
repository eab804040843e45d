#include "tools/audit/dispatch/graph.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "tools/audit/code/cpus.h"

namespace marchkit::audit {
namespace {

// Returns how many features the least CPU has that has these.
size_t Age(const Extensions& needs) {
  static const auto cpus = [] {
    std::vector<Extensions> all;
    for (const Cpu& cpu : ArchitectureNamed("x86_64").cpus) all.push_back(cpu.has);
    return all;
  }();
  size_t least = needs.size();
  for (const Extensions& cpu : cpus) {
    if ((needs & ~cpu).none()) least = std::min(least, cpu.count());
  }
  return least;
}

// Of two options, the one for the older CPU is the fallback.
Extensions Fallback(const Extensions& a, const Extensions& b) {
  if ((a & ~b).none() || (b & ~a).none()) return a & b;
  return std::pair(Age(a), a.count()) <= std::pair(Age(b), b.count()) ? a : b;
}

}  // namespace

// Handing on the address of what is chosen elsewhere does not run it.
Guard Graph::GuardOf(const Edge& edge) const {
  return edge.is_call || edge.guard != Guard::kNone ? edge.guard : plans.ChooserOf(edge.target);
}

Extensions Graph::Undecoded(Node node) const {
  return program.scans.functions[node].undecoded ? unknown_ : Extensions();
}

Extensions Graph::Own(Node node) const {
  return program.IsFunction(node)
             ? (program.scans.functions[node].needs & counted_) | Undecoded(node)
             : Extensions();
}

Extensions Graph::OwnUnguarded(Node node) const {
  const Plan* plan = plans.Of(node);
  if (plan == nullptr || plan->blocks.empty()) return Own(node);
  Extensions needs = Undecoded(node);
  for (const Block& block : plan->blocks) {
    if (!block.is_guarded) needs |= block.needs;
  }
  return needs & Own(node);
}

// What a node needs before any check, with all that it leads to.
Extensions Graph::Plain(Node node) const {
  Extensions needs = OwnUnguarded(node);
  ForEachEdge(node, [&](const Edge& edge) {
    if (edge.guard == Guard::kNone) needs |= needs_[edge.target];
  });
  return needs;
}

// What it needs whichever way its checks go, as when the fallback is itself built for a new CPU.
Extensions Graph::OnEverySide(Node node) const {
  const Plan* plan = plans.Of(node);
  if (plan == nullptr) return {};
  std::vector<Extensions> held(std::max<size_t>(plan->blocks.size(), 1));
  for (size_t i = 0; i < plan->blocks.size(); ++i) held[i] = plan->blocks[i].needs & Own(node);
  Extensions common;
  common.set();
  for (const Edge& edge : plan->edges) {
    if (edge.weight == Edge::Weight::kWhole && GuardOf(edge) == edge.guard)
      held[edge.block] |= needs_[edge.target];
    if (edge.weight != Edge::Weight::kWhole || !edge.is_call)
      common = Fallback(common, needs_[edge.target]);
  }
  for (const Edge& edge : plan->edges) {
    if (edge.weight == Edge::Weight::kOneOfSome) held[edge.block] |= common;
    if (edge.weight != Edge::Weight::kOneOfTable) continue;
    Extensions least = common;
    for (const Node entry : program.TargetsOf(edge.target)) least = Fallback(least, needs_[entry]);
    held[edge.block] |= least;
  }
  return plan->blocks.empty() ? held[0] : Unavoidable(plan->blocks, std::move(held), Fallback);
}

Extensions Graph::Forced(Node node) const {
  return plans.Of(node) == nullptr ? Extensions() : needs_[node] & ~Plain(node);
}

void Graph::FindNeeds() {
  needs_.assign(program.size(), {});
  sources_.resize(program.size());
  for (std::vector<Node>& sources : sources_) sources.clear();
  std::deque<Node> pending;
  std::vector<bool> is_pending(program.size());
  const auto push = [&](Node node) {
    if (!is_pending[node]) pending.push_back(node);
    is_pending[node] = true;
  };
  for (Node node = 0; node < program.size(); ++node) {
    ForEachEdge(node, [&](const Edge& edge) { sources_[edge.target].push_back(node); });
    if (Own(node).any()) push(node);
  }
  for (; !pending.empty(); pending.pop_front()) {
    const Node node = pending.front();
    is_pending[node] = false;
    const Extensions needs = needs_[node] | Plain(node) | OnEverySide(node);
    if (std::exchange(needs_[node], needs) != needs) std::ranges::for_each(sources_[node], push);
  }
}

}  // namespace marchkit::audit
