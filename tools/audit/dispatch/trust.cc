#include "tools/audit/dispatch/trust.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <optional>
#include <string>

#include "tools/audit/code/x86_64/decoder.h"
#include "tools/audit/code/x86_64/effects.h"
#include "tools/audit/dispatch/names.h"

namespace marchkit::audit {
namespace {

constexpr size_t kLongestPrologue = 512;
constexpr int kManyKernels = 100;

// Whether its first instructions read an argument in YMM0 or ZMM0, which only wide code can pass.
bool TakesWideVector(const Function& function) {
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

// Returns the extensions that many functions use, nearly all of them behind a check.
Extensions MostlyGuarded(const Graph& graph, const std::vector<Guard>& guards,
                         const std::vector<Extensions>& wanted) {
  std::array<int, Extensions().size()> guarded = {}, unguarded = {};
  for (Node node = 0; graph.program.IsFunction(node); ++node) {
    const bool is_guarded = guards[node] != Guard::kNone;
    const Extensions own = is_guarded ? graph.Own(node) : graph.Own(node) & wanted[node];
    for (size_t i = 0; own.any() && i < own.size(); ++i)
      (is_guarded ? guarded : unguarded)[i] += own[i] ? 1 : 0;
  }
  Extensions mostly;
  for (size_t i = 0; i < mostly.size(); ++i)
    mostly[i] = guarded[i] >= std::max(kManyKernels, 9 * unguarded[i]);
  // AVX-512's rarer parts go with it.
  if ((mostly & ExtensionsNamed("avx512f")).none()) return mostly;
  for (const std::string& name : NamesOf(~Extensions())) {
    if (name.starts_with("avx512")) mostly |= ExtensionsNamed(name);
  }
  return mostly;
}

enum Generation : uint8_t { kAvx512, kAvx, kSse, kPlain, kGenerations };

Generation GenerationOf(const Extensions& needs) {
  static const Extensions marks[] = {ExtensionsNamed("avx512f"), ExtensionsNamed("avx avx2 fma"),
                                     ExtensionsNamed("sse3 ssse3 sse4.1")};
  return static_cast<Generation>(
      std::ranges::find_if(marks, [&](const Extensions& some) { return (needs & some).any(); }) -
      marks);
}

// Returns what a function needs by itself, or the functions in a table do.
Extensions NearNeeds(const Graph& graph, Node node) {
  if (graph.program.IsFunction(node)) return graph.Own(node);
  Extensions needs;
  for (const Node entry : graph.program.TargetsOf(node)) needs |= graph.Own(entry);
  return needs;
}

bool IsNearAnswer(const Graph& graph, Node node) {
  const auto sees_answer = [&](Node function) {
    const Plan* plan = graph.plans.Of(function);
    return plan != nullptr && plan->strength > kFaint;
  };
  return sees_answer(node) || std::ranges::any_of(graph.program.UsersOf(node), sees_answer);
}

}  // namespace

std::vector<Node> ExportsForWideCallers(const Graph& graph) {
  std::vector<Node> exports;
  graph.ForEachExport([&](Node node, const Symbol& symbol) {
    if (graph.Needs(node).none()) return;
    if (StatesInstructionSet(symbol.name) ||
        (graph.program.IsFunction(node) && TakesWideVector(graph.program.map.functions[node])))
      exports.push_back(node);
  });
  return exports;
}

std::vector<Node> SpareExports(const Graph& graph, const std::vector<Guard>& guards,
                               const std::vector<Extensions>& wanted) {
  const Extensions mostly = MostlyGuarded(graph, guards, wanted);
  const auto is_wide = [&](Node node) { return graph.Own(node).any(); };
  std::vector<Node> exports;
  graph.ForEachExport([&](Node node, const Symbol& symbol) {
    if ((graph.Needs(node) & mostly).none() || !graph.program.UsersOf(node).empty()) return;
    // It is a kernel, a template's instance, a stub, or a kernel's helper.
    const std::vector<Node>& targets = graph.program.TargetsOf(node);
    if (is_wide(node) || symbol.binding == STB_WEAK || targets.size() <= 2 ||
        std::ranges::any_of(targets, is_wide))
      exports.push_back(node);
  });
  return exports;
}

std::vector<Node> Forks(const Graph& graph, const std::vector<Guard>& guards,
                        const std::vector<Node>& suspects) {
  std::vector<bool> is_checked(graph.program.size()), serves_kernel(graph.program.size());
  for (Node node = 0; graph.program.IsFunction(node); ++node) {
    const bool is_kernel = graph.Own(node).any() && guards[node] != Guard::kNone;
    graph.ForEachEdge(node, [&](const Edge& edge) {
      if (edge.guard == Guard::kBranch && graph.Own(edge.target).any() && graph.Own(node).none())
        is_checked[edge.target] = true;
      if (is_kernel && graph.Own(edge.target).none()) serves_kernel[edge.target] = true;
    });
  }
  std::vector<Node> forks;
  for (const Node node : suspects) {
    bool is_fork = serves_kernel[node];
    int callees = 0;
    graph.ForEachEdge(node, [&](const Edge& edge) {
      is_fork |= edge.is_call && edge.guard == Guard::kNone && is_checked[edge.target];
      callees += edge.is_call ? 1 : 0;
    });
    if (is_fork && callees > 1 && graph.Own(node).none()) forks.push_back(node);
  }
  return forks;
}

std::vector<Node> ListedOptions(const Graph& graph) {
  std::vector<Extensions> near;
  for (Node node = 0; node < graph.program.size(); ++node) near.push_back(NearNeeds(graph, node));
  std::vector<Node> all, options;
  for (Node node = 0; node < graph.program.size(); ++node) {
    if (graph.program.IsFunction(node) && graph.plans.Of(node) == nullptr) continue;
    std::bitset<kGenerations> seen;
    options.clear();
    graph.ForEachEdge(node, [&](const Edge& edge) {
      if (edge.is_call) return;
      // What an option leads to may well lead on to all the others, so its own code says more.
      const bool is_wide = near[edge.target].any();
      const Generation generation =
          GenerationOf(is_wide ? near[edge.target] : graph.Needs(edge.target));
      seen.set(generation);
      if (generation != kPlain) options.push_back(edge.target);
    });
    // With AVX and AVX-512 alone, the first may be the fallback.
    if (seen.count() < (seen[kSse] && !seen[kPlain] ? 2 : 3)) continue;
    const auto is_of_ifunc = [&](Node option) {
      return graph.plans.ChooserOf(option) == Guard::kIfunc;
    };
    if (IsNearAnswer(graph, node) || std::ranges::any_of(options, is_of_ifunc))
      all.insert(all.end(), options.begin(), options.end());
  }
  return all;
}

}  // namespace marchkit::audit
