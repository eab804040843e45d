// What is known of where the CPU's answers go: into which variables, members and results.
//
// A value's strength says how closely it follows from such an answer, and 0 that it does not. It
// falls at each step that is less than sure, so that the suspicion cannot spread through a program.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_KNOWLEDGE_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_KNOWLEDGE_H_

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "tools/audit/dispatch/program.h"

namespace marchkit::audit {

using Strength = uint8_t;
inline constexpr Strength kAnswer = 6;  // Of CPUID itself.
inline constexpr Strength kFaint =
    1;  // Such as of a member that is known only by its offset and size.

// Of a function that turns answers into others, without CPUID of its own.
inline constexpr size_t kLargestDetector = 4096;

// Of a table of options.
inline constexpr uint64_t kLargestRow = 32;

// The six in registers, and the first ones on the stack.
inline constexpr int kArguments = 16;
// Stands for the caller's stack, where some languages return results.
inline constexpr int kCallersStack = kArguments;

struct Taint {
  Strength own = 0;
  Strength lent = 0;  // From the function's arguments, and so true of only some calls.

  Strength strength() const { return std::max(own, lent); }
  Taint operator|(Taint other) const {
    return {std::max(own, other.own), std::max(lent, other.lent)};
  }
  bool operator==(const Taint&) const = default;
};

// A place that is written through an argument.
struct Output {
  int argument = 0;
  int32_t offset = 0;
  uint8_t size = 0;

  auto operator<=>(const Output&) const = default;
};

// What a function's callers pass it.
struct Inputs {
  // For the arguments, and then for the general registers, which assembly may jump in with.
  std::array<Strength, kArguments + 16> strengths = {};
  std::set<std::pair<int, uint64_t>>
      holders;             // Arguments, and addresses of theirs that hold answers.
  std::set<Node> lenders;  // The callers that pass any of that.
};

// What a function does for its callers.
struct Summary {
  Taint result;
  uint64_t holder = 0;  // An address that it returns, if that holds answers.
  std::map<Output, Taint> outputs;
  uint32_t chosen =
      0;  // A bit for each argument that it returns, calls or stores only after a check.

  uint32_t kept = 0;  // A bit for each argument's register that it leaves alone, as GCC may know.

  bool operator==(const Summary&) const = default;
};

// It only grows. Whatever is added puts the functions that it concerns on the list of the stale.
class Knowledge {
 public:
  explicit Knowledge(const Program& program) : program_(program) {}

  Strength OfVariable(uint64_t address, uint64_t size) const;
  Strength OfMember(int32_t offset, uint8_t size) const;
  const Inputs& InputsOf(Node function) const;
  const Summary& SummaryOf(Node function) const;
  // Whether an address may be that of a structure with an answer in it.
  bool IsHolder(uint64_t address) const;

  void AddVariable(uint64_t address, uint64_t size, Strength strength);
  void AddMember(Node writer, int32_t offset, uint8_t size, Strength strength);
  void AddInput(Node caller, Node function, int argument, Strength strength, uint64_t holder);
  void AddSummary(Node function, const Summary& summary);

  // Thread-local variables stand at made-up addresses from here on.
  static constexpr uint64_t kThreadLocal = uint64_t{1} << 60;

  // By the strength of the news.
  std::array<std::set<Node>, kAnswer + 1> stale;
  // The functions on the way to wide code. Only they are made stale by what is faint.
  std::unordered_set<Node> of_interest;

 private:
  void Concern(Node function, Strength strength);

  const Program& program_;
  std::map<uint64_t, Strength> variables_;  // For each byte.
  std::set<std::pair<int32_t, uint8_t>> members_;
  std::unordered_map<Node, Inputs> inputs_;
  std::unordered_map<Node, Summary> summaries_;
};

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_KNOWLEDGE_H_
