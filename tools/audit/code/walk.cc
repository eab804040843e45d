#include "tools/audit/code/walk.h"

#include <algorithm>
#include <optional>
#include <span>

#include "tools/audit/code/instruction_set.h"

namespace marchkit::audit {
namespace {

enum ByteState : uint8_t { kStart = 1, kCovered = 2, kData = 4 };

class Walker {
 public:
  Walker(const ElfFile& file, const Function& function, Walk& walk)
      : file_(file),
        set_(*InstructionSetOf(file)),
        function_(function),
        walk_(walk),
        marks_(function.code.size()) {}

  void Run(const Hints& hints) {
    for (const uint64_t address : Inside(hints.loaded)) MarkAt(address) |= kData;
    const std::span<const uint64_t> called = Inside(hints.called), taken = Inside(hints.taken);
    certain_.assign(called.begin(), called.end());
    likely_.assign(taken.rbegin(), taken.rend());
    if (function_.bounds == Bounds::kStated) certain_.push_back(function_.address);
    Drain();
    if (function_.bounds != Bounds::kUnknown) ReadGaps();
    walk_.skipped_bytes =
        std::ranges::count_if(marks_, [](uint8_t mark) { return (mark & kCovered) == 0; }) - zeros_;
    walk_.has_doubts |= walk_.skipped_bytes > 0;
    set_.complete(function_, walk_.steps);
  }

 private:
  uint64_t end() const { return function_.address + marks_.size(); }
  uint8_t& MarkAt(uint64_t address) { return marks_[address - function_.address]; }
  Bytes From(uint64_t address) const { return function_.code.substr(address - function_.address); }

  std::span<const uint64_t> Inside(const std::vector<uint64_t>& addresses) const {
    return {std::ranges::lower_bound(addresses, function_.address),
            std::ranges::lower_bound(addresses, end())};
  }

  void Drain() {
    while (!certain_.empty() || !likely_.empty()) {
      const bool is_certain = !certain_.empty();
      std::vector<uint64_t>& pending = is_certain ? certain_ : likely_;
      const uint64_t address = pending.back();
      pending.pop_back();
      is_certain ? Follow(address) : Try(address, /*may_fall_in=*/true);
    }
  }

  void Follow(uint64_t address) {
    while (function_.Holds(address) && (MarkAt(address) & kStart) == 0) {
      const std::optional<Instruction> instruction = set_.decode(From(address), address);
      if (!instruction) {
        walk_.undecoded = true;
        return;
      }
      address = walk_.steps.emplace_back(address, *instruction).end();
      Accept(walk_.steps.back(), certain_);
      if (!instruction->goes_on()) return;
      if (instruction->kind != Kind::kCall || !function_.Holds(address)) continue;
      // A call may never return, and one to a place close by may just be pushing its data's
      // address.
      if ((MarkAt(address) & kData) != 0) return;
      if (instruction->target > address && function_.Holds(instruction->target)) {
        likely_.push_back(address);
        return;
      }
    }
  }

  // Takes the instructions from an address on, if all are plausible and they end as code does.
  void Try(uint64_t address, bool may_fall_in) {
    const size_t known = walk_.steps.size();
    if (!Read(address, may_fall_in)) walk_.steps.resize(known);
    for (const Step& step : std::span(walk_.steps).subspan(known)) {
      walk_.has_doubts |= step.instruction.needs.any();
      Accept(step, likely_);
    }
  }

  bool Read(uint64_t address, bool may_fall_in) {
    Kind last = Kind::kPadding;
    while (function_.Holds(address) && MarkAt(address) == 0) {
      // Guesses that fail are paid for, or many of them could each read the whole function.
      if (++guesses_ > 4 * marks_.size()) {
        walk_.undecoded = true;
        return false;
      }
      const std::optional<Instruction> instruction = set_.decode(From(address), address);
      if (!instruction || !Fits(address, *instruction)) return false;
      address = walk_.steps.emplace_back(address, *instruction).end();
      if (!instruction->goes_on()) return true;
      if (instruction->kind != Kind::kPadding) last = instruction->kind;
    }
    if (last == Kind::kPadding || last == Kind::kCall) return true;
    return function_.Holds(address) && (MarkAt(address) & kStart) != 0 && may_fall_in;
  }

  bool Fits(uint64_t address, const Instruction& instruction) {
    const uint64_t target = instruction.target;
    return !instruction.looks_like_data() &&
           std::ranges::all_of(std::span(&MarkAt(address), instruction.length),
                               [](uint8_t mark) { return mark == 0; }) &&
           (target == 0 || (function_.Holds(target)
                                ? MarkAt(target) != kCovered || From(target - 1).starts_with('\xf0')
                                : file_.type == ET_REL || !file_.At(target).empty()));
  }

  void Accept(const Step& step, std::vector<uint64_t>& pending) {
    const Instruction& instruction = step.instruction;
    for (uint8_t& mark : std::span(&MarkAt(step.address), instruction.length)) mark |= kCovered;
    MarkAt(step.address) |= kStart;
    jumps_anywhere_ |= instruction.jumps_anywhere();
    // In an object, a field that is still to be relocated points at the next instruction.
    if (function_.Holds(instruction.target) && instruction.target != step.end())
      pending.push_back(instruction.target);
    if (!function_.Holds(instruction.memory) || instruction.memory == step.end()) {
      names_table_ |= TableOf(instruction) != 0;
    } else if (instruction.kind != Kind::kAddress || set_.is_loaded_from(function_, step)) {
      MarkAt(instruction.memory) |= kData;
      names_table_ |= instruction.kind == Kind::kAddress;
    } else {
      names_label_ = true;
      likely_.push_back(instruction.memory);
    }
  }

  void ReadGaps() {
    std::optional<std::vector<uint64_t>> cases;
    for (uint64_t address = function_.address; address < end(); ++address) {
      if ((MarkAt(address) & kCovered) != 0) continue;
      if (MarkAt(address) == 0 && From(address).starts_with(set_.zero) &&
          function_.bounds == Bounds::kGuessed) {
        zeros_ += set_.zero.size();
        address += set_.zero.size() - 1;
        continue;
      }
      // A few bytes of data may well read as an instruction that leads into the code after them.
      // That passes for code only in a function with entries that do not show.
      Try(address, function_.handlers != 0 || function_.bounds == Bounds::kGuessed ||
                       (jumps_anywhere_ && (names_table_ || !names_label_)));
      Drain();
      if ((MarkAt(address) & kCovered) != 0) continue;
      // It is data, up to the next place that is known to be code.
      if (!cases) cases = AllCases();
      const auto next = std::ranges::upper_bound(*cases, address);
      const uint64_t limit = next == cases->end() ? end() : *next;
      while (address + 1 < limit && (MarkAt(address + 1) & kCovered) == 0) ++address;
    }
  }

  std::vector<uint64_t> AllCases() const {
    std::vector<uint64_t> cases;
    if (!jumps_anywhere_) return cases;
    const std::vector<uint64_t> tables = TablesOf(walk_.steps);
    for (const uint64_t table : tables) {
      const std::vector<uint64_t> some = CasesOf(file_, function_, table, tables);
      cases.insert(cases.end(), some.begin(), some.end());
    }
    std::ranges::sort(cases);
    return cases;
  }

  const ElfFile& file_;
  const InstructionSet& set_;
  const Function& function_;
  Walk& walk_;
  std::vector<uint8_t> marks_;              // For each byte.
  std::vector<uint64_t> certain_, likely_;  // Where code is still to be read.
  uint64_t guesses_ = 0;
  uint64_t zeros_ = 0;  // Of padding.
  bool jumps_anywhere_ = false, names_table_ = false, names_label_ = false;
};

}  // namespace

void WalkFunction(const ElfFile& file, const Function& function, const Hints& hints, Walk& walk) {
  walk.steps.clear();
  walk.undecoded = walk.has_doubts = false;
  Walker(file, function, walk).Run(hints);
}

uint64_t TableOf(const Instruction& instruction) {
  if (instruction.jumps_anywhere()) return instruction.displacement;
  return instruction.kind == Kind::kAddress ? instruction.memory : 0;
}

std::vector<uint64_t> TablesOf(const std::vector<Step>& steps) {
  std::vector<uint64_t> tables;
  for (const Step& step : steps) {
    if (const uint64_t table = TableOf(step.instruction)) tables.push_back(table);
  }
  std::ranges::sort(tables);
  tables.erase(std::ranges::unique(tables).begin(), tables.end());
  return tables;
}

std::vector<uint64_t> CasesOf(const ElfFile& file, const Function& function, uint64_t table,
                              const std::vector<uint64_t>& tables) {
  // GCC moves unlikely cases out of the function.
  constexpr int kMostElsewhere = 8;
  const auto next = std::ranges::upper_bound(tables, table);
  const Bytes bytes =
      function.Holds(table) ? function.code.substr(table - function.address) : file.At(table);
  Cursor in(bytes.substr(0, std::min<uint64_t>(next == tables.end() ? bytes.size() : *next - table,
                                               8 * function.code.size())));
  const bool is_absolute = function.Holds(Cursor(bytes).Word());
  std::vector<uint64_t> cases;
  for (int elsewhere = 0; in.more() && elsewhere < kMostElsewhere;) {
    const uint64_t target = is_absolute ? in.Word() : table + in.Signed(4);
    elsewhere = function.Holds(target) && in.ok() ? 0 : elsewhere + 1;
    if (elsewhere == 0) cases.push_back(target);
  }
  return cases;
}

}  // namespace marchkit::audit
