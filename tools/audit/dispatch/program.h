// A linked file as a graph. Its nodes are the functions, and then the pieces of data that hold
// pointers.

#ifndef MARCHKIT_TOOLS_AUDIT_DISPATCH_PROGRAM_H_
#define MARCHKIT_TOOLS_AUDIT_DISPATCH_PROGRAM_H_

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include "toolchain/support/elf/dynamic.h"
#include "toolchain/support/elf/file.h"
#include "tools/audit/code/functions.h"
#include "tools/audit/code/pointers.h"
#include "tools/audit/code/scan.h"

namespace marchkit::audit {

using Node = uint32_t;

class Program {
 public:
  Program(const ElfFile& file, const Dynamic& dynamic, const Pointers& pointers, const CodeMap& map,
          const Scans& scans);

  size_t size() const { return targets_.size(); }
  bool IsFunction(Node node) const { return node < map.functions.size(); }
  bool IsWide(Node node) const {
    return IsFunction(node) && (scans.functions[node].needs & ~Exempt()).any();
  }
  std::optional<Node> NodeAt(uint64_t address) const;
  // The same for an address that is named and not called. A plain number that falls inside a
  // function is none.
  std::optional<Node> TargetAt(uint64_t address) const;

  // Returns what a node calls, or names the address of.
  const std::vector<Node>& TargetsOf(Node node) const { return targets_[node]; }
  // Returns the functions among the nodes that have it as a target.
  const std::vector<Node>& UsersOf(Node node) const { return users_[node]; }

  // Returns the functions that may read a variable: by its address, or that of a structure around
  // it.
  std::vector<Node> ReadersOf(uint64_t address) const;

  // Returns those of them that load from this very address, or take it.
  std::vector<Node> NamersOf(uint64_t address) const;

  // Whether a structure at `base` may reach as far as `member`.
  bool MayHold(uint64_t base, uint64_t member) const;

  bool IsConstant(uint64_t address) const;

  // Returns the imported symbol that stands at an address, or nothing.
  std::string_view ImportAt(uint64_t address) const;
  bool Returns(uint64_t callee) const { return !never_return_.contains(callee); }

  const ElfFile& file;
  const Dynamic& dynamic;
  const Pointers& pointers;
  const CodeMap& map;
  const Scans& scans;

 private:
  struct Piece {
    uint64_t begin, end;
    bool is_object;  // Whether a symbol gives its bounds.
  };

  struct Reader {
    uint64_t address;
    Node function;
    bool takes;  // The address, which may so be that of a structure.
  };

  void IndexCode();
  void DivideData();
  void Link();

  std::vector<uint64_t> starts_;  // Of the functions, for a quick search.
  uint64_t first_ = 0;
  int stretch_bits_ = 0;
  std::vector<Node> stretches_;  // How many functions start before each stretch of the code.
  std::vector<Piece> pieces_;    // In order of address.
  std::vector<std::vector<Node>> targets_, users_;
  std::vector<Reader> readers_;  // In order of address.
  std::vector<uint64_t> bases_;  // The addresses of data that code takes, in order.
  std::unordered_set<uint64_t> never_return_;
};

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DISPATCH_PROGRAM_H_
