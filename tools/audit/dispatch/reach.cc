#include "tools/audit/dispatch/reach.h"

#include <algorithm>
#include <array>
#include <deque>
#include <iterator>
#include <optional>
#include <utility>

#include "tools/audit/code/cpus.h"
#include "tools/audit/dispatch/graph.h"
#include "tools/audit/dispatch/trust.h"

namespace marchkit::audit {
namespace {

// Each round traces the functions on the unguarded ways to wide code, twice as far back as the
// last.
constexpr int kMostRounds = 12;
constexpr int kRoundsOfCallers = 3;
constexpr int kMostSteps = 12;
constexpr int kManyExports = 100;

class Finder {
 public:
  Finder(const Program& program, std::vector<Node> entries)
      : program_(program),
        graph_(program),
        entries_(std::move(entries)),
        wanted_(program.size(), ~Extensions()) {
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
      graph_.FindNeeds();
      FindGuards();
      Spread();
      if (round == 0) open_ = OpenQuestions();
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

  // Returns the extensions that more tracing may yet show to be guarded. That leaves out those of
  // x86-64-v2 that many exports use themselves, and that are hardly ever guarded: the file is built
  // for them.
  Extensions OpenQuestions() const {
    std::vector<bool> is_export(program_.size());
    graph_.ForEachExport([&](Node node, const Symbol&) { is_export[node] = true; });
    std::array<int, Extensions().size()> exports = {}, guarded = {};
    const Extensions old = FindCpu("x86-64-v2")->has;
    Extensions open;
    for (Node node = 0; program_.IsFunction(node); ++node) {
      const Extensions own = graph_.Own(node), unguarded = Unguarded(node);
      open |= unguarded;
      for (size_t i = 0; own.any() && i < own.size(); ++i) {
        exports[i] += unguarded[i] && is_export[node] ? 1 : 0;
        guarded[i] += own[i] && !unguarded[i] && guards_[node] != Guard::kNone ? 1 : 0;
      }
    }
    for (size_t i = 0; i < open.size(); ++i) {
      if (exports[i] >= std::max(kManyExports, 2 * guarded[i]) && old[i]) open.reset(i);
    }
    return open.any() ? open | ~old : open;
  }

  // The cheap and the sure come first. Returns whether anything was left to try.
  bool LearnMore(int round) {
    if (open_.none()) return false;
    if (round == 0 && graph_.plans.FollowAnswersFurther()) return true;
    for (const int steps : {std::min(2 << round, kMostSteps / 2), kMostSteps}) {
      std::vector<Node> suspects = Suspects(steps);
      // Kernels are large, and most drop out once their callers are traced.
      const bool is_early = round < kRoundsOfCallers && steps != kMostSteps;
      if (is_early) std::erase_if(suspects, [&](Node node) { return graph_.Own(node).any(); });
      bool is_news = graph_.plans.Include(suspects);
      for (const Node option : ListedOptions(graph_)) is_news |= graph_.plans.TrustOption(option);
      if (is_news) return true;
      if (!is_early && graph_.plans.TrustArguments(Forks(graph_, guards_, suspects))) return true;
    }
    return false;
  }

  // Returns the functions from which wide code is reached without a check, in up to so many steps.
  std::vector<Node> Suspects(int most_steps) const {
    std::vector<bool> seen(program_.size());
    std::vector<Node> suspects, level;
    const auto add = [&](Node node) {
      if (!seen[node] && (wanted_[node] & graph_.Needs(node) & open_).any()) level.push_back(node);
      seen[node] = true;
    };
    for (Node node = 0; program_.IsFunction(node); ++node) {
      if ((Unguarded(node) & open_).any()) add(node);
    }
    for (int steps = 0; steps <= most_steps && !level.empty(); ++steps) {
      for (const Node node : std::exchange(level, {})) {
        if (program_.IsFunction(node)) suspects.push_back(node);
        std::ranges::for_each(graph_.SourcesOf(node), add);
      }
    }
    AddFallbacks(suspects, most_steps);
    return suspects;
  }

  // A fallback may seem to need something only because it is not traced yet.
  void AddFallbacks(std::vector<Node>& suspects, int most_steps) const {
    std::vector<bool> seen(program_.size());
    std::vector<Node> level;
    std::ranges::copy_if(suspects, std::back_inserter(level),
                         [&](Node node) { return (graph_.Forced(node) & wanted_[node]).any(); });
    for (int steps = 0; steps <= most_steps; ++steps) {
      for (const Node node : std::exchange(level, {})) {
        graph_.ForEachEdge(node, [&](const Edge& edge) {
          const bool is_open =
              steps == 0 || edge.guard == Guard::kNone || graph_.Forced(node).any();
          if (!is_open || seen[edge.target] || graph_.Needs(edge.target).none()) return;
          seen[edge.target] = true;
          level.push_back(edge.target);
          if (program_.IsFunction(edge.target)) suspects.push_back(edge.target);
        });
      }
    }
  }

  Extensions Unguarded(Node node) const {
    return graph_.Own(node).none() ? Extensions()
                                   : wanted_[node] & (graph_.OwnUnguarded(node) |
                                                      (graph_.Own(node) & graph_.Forced(node)));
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
        graph_.ForEachEdge(pending.front(),
                           [&](const Edge& edge) { mark(edge.target, guards_[pending.front()]); });
      }
    };
    for (Node node = 0; node < program_.size(); ++node)
      graph_.ForEachEdge(node, [&](const Edge& edge) { mark(edge.target, edge.guard); });
    drain();
    dispatches_ = false;
    for (Node node = 0; program_.IsFunction(node); ++node) {
      dispatches_ |= graph_.Own(node).any() && (guards_[node] != Guard::kNone ||
                                                graph_.OwnUnguarded(node) != graph_.Own(node));
    }
    if (!dispatches_) return;
    for (const Node node : ExportsForWideCallers(graph_)) mark(node, Guard::kCaller);
    drain();
    for (const Node node : SpareExports(graph_, guards_, wanted_)) mark(node, Guard::kCaller);
    drain();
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
    graph_.ForEachExport([&](Node node, const Symbol&) {
      if (guards_[node] == Guard::kNone) want(node, all);
    });
    for (Node node = 0; node < program_.size() && !dispatches_; ++node) want(node, all);
    for (; !pending.empty(); pending.pop_front()) {
      const Node node = pending.front();
      const Extensions forced = wanted_[node] & graph_.Forced(node);
      graph_.ForEachEdge(node, [&](const Edge& edge) {
        want(edge.target, edge.guard == Guard::kNone ? wanted_[node] : forced);
      });
    }
  }

  const Program& program_;
  Graph graph_;
  std::vector<Node> entries_;
  Extensions open_;
  bool dispatches_ = false;  // Whether a check guards any wide code at all.
  // For each node: what guards some way to it, and the extensions for which it is reached without a
  // check.
  std::vector<Guard> guards_;
  std::vector<Extensions> wanted_;
};

}  // namespace

std::vector<Reach> FindReach(const Program& program, const std::vector<Node>& also_entered) {
  return Finder(program, also_entered).Run();
}

}  // namespace marchkit::audit
