#include "tools/audit/code/functions.h"

#include <algorithm>
#include <optional>
#include <span>
#include <tuple>

#include "toolchain/support/elf/eh_frame.h"
#include "tools/audit/code/instruction_set.h"

namespace marchkit::audit {
namespace {

// Something known to start at an address.
struct Mark {
  uint64_t address = 0;
  uint64_t size = 0;  // 0 if unknown, as for a label in assembly.
  std::string_view name;
  bool is_local = false;
  bool is_data = false;
  uint64_t handlers = 0;
};

// Returns the executable parts of the file, in order, each as one nameless function.
std::vector<Function> Regions(const ElfFile& file) {
  std::vector<Function> regions;
  for (const Section& section : file.sections) {
    if ((section.flags & SHF_EXECINSTR) != 0)
      regions.push_back({"", section.address, section.bytes});
  }
  if (regions.empty()) {
    for (const Segment& segment : file.segments) {
      if (segment.type == PT_LOAD && (segment.flags & PF_X) != 0) {
        regions.push_back({"", segment.address, segment.bytes});
      }
    }
  }
  std::erase_if(regions, [](const Function& region) { return region.code.empty(); });
  std::ranges::sort(regions, {}, &Function::address);
  return regions;
}

// Returns one mark for each address, in order.
std::vector<Mark> Marks(const ElfFile& file, const Dynamic& dynamic) {
  std::vector<Mark> marks;
  for (const Symbol& symbol : file.symbols.empty() ? dynamic.symbols : file.symbols) {
    const bool is_local = symbol.binding == STB_LOCAL;
    if (symbol.defined() &&
        (symbol.type == STT_FUNC || symbol.type == STT_GNU_IFUNC || symbol.type == STT_OBJECT ||
         (symbol.type == STT_NOTYPE && !is_local))) {
      marks.push_back(
          {symbol.address, symbol.size, symbol.name, is_local, symbol.type == STT_OBJECT});
    } else if (symbol.name.starts_with("$d") || symbol.name.starts_with("$x")) {
      // Arm's assemblers mark where data and code begin.
      marks.push_back({symbol.address, 0, "", true, symbol.name[1] == 'd'});
    }
  }
  if (file.type != ET_REL) {
    for (const Extent& extent : UnwindExtents(file)) {
      marks.push_back({.address = extent.address,
                       .size = extent.size,
                       .name = {},
                       .handlers = extent.handlers});
    }
  }
  // An object's unwinding information means nothing until it is relocated.
  if (file.type == ET_REL && std::ranges::any_of(file.sections, [](const Section& section) {
        return section.name.starts_with(".gcc_except_table");
      })) {
    for (Mark& mark : marks) mark.handlers = 1;
  }
  std::ranges::sort(marks, {}, [](const Mark& mark) {
    return std::tuple(mark.address, mark.name.empty(), mark.size == 0, mark.is_local, mark.name);
  });
  std::vector<Mark> merged;
  for (const Mark& mark : marks) {
    if (merged.empty() || merged.back().address != mark.address) merged.push_back(mark);
    if (merged.back().size == 0) merged.back().size = mark.size;
    if (mark.handlers != 0) merged.back().handlers = mark.handlers;
  }
  return merged;
}

// Reads bytes of unknown bounds as functions, and returns how many bytes it gave
// up on. Every instruction must be plausible and the last must end a function,
// which data almost never manages.
uint64_t GuessFunctions(const InstructionSet& set, const Function& gap,
                        std::vector<Function>& functions) {
  // Data does not pass for code for this long, so functions that end this far
  // before the first doubtful byte are kept.
  constexpr size_t kConvincing = 4096;
  const size_t known = functions.size();
  size_t start = 0;
  size_t offset = 0;
  Instruction last = {.kind = Kind::kReturn, .needs = {}};
  const auto ended = [&] { return !last.goes_on(); };
  while (offset < gap.code.size()) {
    if (gap.code.substr(offset).starts_with(set.zero) && ended()) {
      offset += set.zero.size();
      continue;
    }
    const uint64_t address = gap.address + offset;
    const std::optional<Instruction> next = set.decode(gap.code.substr(offset), address);
    if (!next || next->looks_like_data()) break;
    offset += next->length;
    if (next->kind == Kind::kPadding) continue;
    if (functions.size() == known || (ended() && gap.name.empty() && address % 16 == 0)) {
      start = address - gap.address;
      functions.push_back({gap.name, address, {}, Bounds::kGuessed});
    }
    functions.back().code = gap.code.substr(start, offset - start);
    last = *next;
  }
  if (offset == gap.code.size() && (ended() || last.kind == Kind::kCall)) return 0;
  while (functions.size() > known &&
         functions.back().address - gap.address + functions.back().code.size() + kConvincing >
             offset) {
    functions.pop_back();
  }
  if (functions.size() == known) return gap.code.size();
  return gap.address + gap.code.size() - functions.back().address - functions.back().code.size();
}

// Divides one region, given the marks that lie in it.
void MapRegion(const InstructionSet& set, const Function& region, std::span<const Mark> marks,
               CodeMap& map) {
  uint64_t done = 0;
  Mark label;  // What is known of the bytes at `done`.
  const auto take = [&](std::string_view name, uint64_t end) {
    const Function piece = {name, region.address + done, region.code.substr(done, end - done)};
    done = end;
    return piece;
  };
  const auto take_gap = [&](uint64_t end) {
    const Function gap = take(label.name, end);
    if (const uint64_t left =
            label.is_data ? gap.code.size() : GuessFunctions(set, gap, map.functions)) {
      const uint64_t skipped = gap.code.size() - left;
      map.functions.push_back(
          {gap.name, gap.address + skipped, gap.code.substr(skipped), Bounds::kUnknown});
    }
    label = {};
  };
  for (const Mark& mark : marks) {
    const uint64_t begin = mark.address - region.address;
    const uint64_t end = begin + std::min(mark.size, region.code.size() - begin);
    if (begin > done) take_gap(begin);
    if (mark.size == 0 || mark.is_data) {
      if (begin == done) label = mark;
      if (end > done) take_gap(end);
    } else if (end > done) {
      map.functions.push_back(take(mark.name, end));
      map.functions.back().handlers = mark.handlers;
    }
  }
  take_gap(region.code.size());
}

}  // namespace

const Function* CodeMap::Find(uint64_t address) const {
  auto after = std::ranges::upper_bound(functions, address, {}, &Function::address);
  if (after == functions.begin()) return nullptr;
  --after;
  return after->Holds(address) ? &*after : nullptr;
}

StatusOr<CodeMap> MapCode(const ElfFile& file, const Dynamic& dynamic) {
  const std::vector<Mark> marks = Marks(file, dynamic);
  CodeMap map;
  uint64_t end = 0;
  for (const Function& region : Regions(file)) {
    map.total_bytes += region.code.size();
    if (region.address < end || map.total_bytes > file.size ||
        __builtin_add_overflow(region.address, region.code.size(), &end)) {
      return Damaged("code, whose parts overlap,");
    }
    MapRegion(*InstructionSetOf(file), region,
              {std::ranges::lower_bound(marks, region.address, {}, &Mark::address),
               std::ranges::lower_bound(marks, end, {}, &Mark::address)},
              map);
  }
  return map;
}

}  // namespace marchkit::audit
