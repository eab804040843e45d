// A program's edges as far as they are traced, and what each node needs of the CPU.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_GRAPH_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_GRAPH_H_

#include <optional>
#include <vector>

#include "tools/audit/code/extensions.h"
#include "tools/audit/dispatch/plans.h"
#include "tools/audit/dispatch/program.h"

namespace marchkit::audit {

class Graph {
 public:
  explicit Graph(const Program& program) : program(program), plans(program) {}

  // Works out the needs anew, from the plans as they are now.
  void FindNeeds();

  // What a node cannot run without, with all that it leads to.
  const Extensions& Needs(Node node) const { return needs_[node]; }
  // What its own instructions need, with `unknown` for ones that could not be decoded.
  Extensions Own(Node node) const;
  Extensions OwnUnguarded(Node node) const;
  // What it needs only because every side of a check does.
  Extensions Forced(Node node) const;
  const std::vector<Node>& SourcesOf(Node node) const { return sources_[node]; }

  void ForEachEdge(Node node, const auto& visit) const {
    if (const Plan* plan = plans.Of(node)) {
      for (Edge edge : plan->edges) {
        edge.guard = GuardOf(edge);
        visit(edge);
      }
    } else {
      for (const Node target : program.TargetsOf(node)) {
        visit(Edge{.target = target,
                   .guard = program.IsFunction(node) ? Guard::kNone : plans.ChooserOf(target)});
      }
    }
  }

  void ForEachExport(const auto& visit) const {
    for (const Symbol& symbol : program.dynamic.symbols) {
      if (!symbol.defined() || symbol.binding == STB_LOCAL || symbol.type == STT_TLS ||
          symbol.section == SHN_ABS)
        continue;
      if (const std::optional<Node> node = program.NodeAt(symbol.address)) visit(*node, symbol);
    }
  }

  const Program& program;
  Plans plans;

 private:
  Guard GuardOf(const Edge& edge) const;
  Extensions Undecoded(Node node) const;
  Extensions Plain(Node node) const;
  Extensions OnEverySide(Node node) const;

  // No compiler emits VIA's PadLock, and no CPU of another vendor has it, so its users all check.
  const Extensions counted_ = ~(Exempt() | ExtensionsNamed("padlock"));
  const Extensions unknown_ = ExtensionsNamed("unknown");
  std::vector<Extensions> needs_;
  std::vector<std::vector<Node>> sources_;
};

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_GRAPH_H_
