// Traces the functions that the CPU's answers reach, and any others that are asked for.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_PLANS_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_PLANS_H_

#include <cstdint>
#include <set>
#include <unordered_map>
#include <vector>

#include "tools/audit/dispatch/knowledge.h"
#include "tools/audit/dispatch/program.h"
#include "tools/audit/dispatch/trace.h"

namespace marchkit::audit {

// Returns the addresses of the IFUNCs' resolvers.
std::vector<uint64_t> Resolvers(const ElfFile& file, const Dynamic& dynamic);

// Returns the address and size of each function or variable of another library that tells of the
// CPU.
std::vector<std::pair<uint64_t, uint64_t>> ImportedAnswers(const ElfFile& file,
                                                           const Dynamic& dynamic);

bool HasIfunc(const ElfFile& file, const Dynamic& dynamic);

// Whether a file asks the CPU at all: by CPUID, through an IFUNC, or through another library.
bool AsksCpu(const ElfFile& file, const Dynamic& dynamic, const Scans& scans);

class Plans {
 public:
  explicit Plans(const Program& program);

  // Returns null for a function that is not traced. Then nothing in it counts as guarded.
  const Plan* Of(Node node) const;

  // The constructor follows the answers only as far as most files need. Returns whether there was
  // more.
  bool FollowAnswersFurther();

  // Returns whether any of them had still to be traced.
  bool Include(const std::vector<Node>& functions);

  // Takes their arguments for answers, of the least strength. Returns whether that is news.
  bool TrustArguments(const std::vector<Node>& functions);

  // Takes a node for one that is chosen by the CPU. Returns whether that is news.
  bool TrustOption(Node node) {
    if (choosers_[node] != Guard::kNone) return false;
    choosers_[node] = Guard::kPointer;
    return true;
  }

  // Says whether an IFUNC may return a node, or a table holds it beside a function that checks the
  // CPU.
  Guard ChooserOf(Node node) const { return choosers_[node]; }

 private:
  bool FollowAnswers(int64_t most);
  void Postpone();
  void FindChoosers();
  // Traces the functions with news of at least that strength. Returns whether there were any.
  bool Settle(Strength least);

  const Program& program_;
  Knowledge knowledge_;
  std::set<Node> resolvers_;
  std::set<Node> owed_;          // Those that were stale, and were left so.
  std::vector<Guard> choosers_;  // For each node.
  std::unordered_map<Node, Plan> plans_;
  int64_t budget_;
};

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_PLANS_H_
