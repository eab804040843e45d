#include "tools/audit/dispatch/program.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "toolchain/support/text.h"

namespace marchkit::audit {
namespace {

// The most addresses before a variable that are tried as the start of its structure.
constexpr int kMostBases = 3;
constexpr uint64_t kLargestStructure = 2048;
constexpr uint64_t kWidestLoad = 16;
constexpr uint64_t kLargeTable = 4096;
// Others are known by being the last thing that some function calls.
constexpr std::string_view kNeverReturn = "abort exit _exit __cxa_throw __cxa_rethrow";

}  // namespace

Program::Program(const ElfFile& file, const Dynamic& dynamic, const Pointers& pointers,
                 const CodeMap& map, const Scans& scans)
    : file(file), dynamic(dynamic), pointers(pointers), map(map), scans(scans) {
  std::ranges::transform(map.functions, std::back_inserter(starts_), &Function::address);
  IndexCode();
  for (size_t i = 0; i < dynamic.symbols.size(); ++i) {
    if (HasField(kNeverReturn, dynamic.symbols[i].name))
      never_return_.insert(Pointers::AddressOfImport(i));
  }
  DivideData();
  Link();
}

void Program::IndexCode() {
  first_ = starts_.empty() ? 0 : starts_.front();
  const uint64_t span = starts_.empty() ? 0 : starts_.back() - first_;
  while (span >> stretch_bits_ > starts_.size()) ++stretch_bits_;
  stretches_.resize((span >> stretch_bits_) + 2);
  for (const uint64_t start : starts_) ++stretches_[((start - first_) >> stretch_bits_) + 1];
  std::partial_sum(stretches_.begin(), stretches_.end(), stretches_.begin());
}

// A piece is an object that a symbol gives the size of. Elsewhere, it runs from one address that is
// taken to the next.
void Program::DivideData() {
  std::vector<uint64_t> cuts = {0, UINT64_MAX};
  // There are no pieces yet, so a node is a function.
  const auto cut = [&](uint64_t address) {
    if (!NodeAt(address)) cuts.push_back(address);
  };
  for (const Scan& scan : scans.functions) {
    for (const Reference reference : scan.references) {
      if (reference.how == Reference::kTakes) cut(reference.address);
    }
  }
  for (const Pointer& pointer : pointers.all()) cut(pointer.target);
  for (const Section& section : file.sections) cut(section.address);
  std::vector<std::pair<uint64_t, uint64_t>> objects;
  for (const Symbol& symbol : file.symbols.empty() ? dynamic.symbols : file.symbols) {
    if (!symbol.defined() || symbol.type != STT_OBJECT) continue;
    objects.emplace_back(symbol.address, symbol.address + symbol.size);
    cut(symbol.address);
    cut(symbol.address + symbol.size);
  }
  std::ranges::sort(cuts);
  std::ranges::sort(objects);
  uint64_t begin = 0, taken_to = 0;
  auto object = objects.begin();
  for (const uint64_t end : cuts) {
    for (; object != objects.end() && object->first < end; ++object)
      taken_to = std::max(taken_to, object->second);
    if (end < taken_to) continue;
    const std::span<const Pointer> held = pointers.Within(begin, end - begin);
    // In a program at a fixed address, a large table of numbers has some that look like addresses.
    const bool is_numbers = file.type == ET_EXEC && end == taken_to && IsConstant(begin) &&
                            end - begin > kLargeTable && held.size() < (end - begin) / 64;
    if (!is_numbers && !std::ranges::all_of(held, &Pointer::in_got))
      pieces_.push_back({begin, end, end == taken_to});
    begin = end;
  }
}

void Program::Link() {
  targets_.resize(starts_.size() + pieces_.size());
  users_.resize(size());
  std::vector<Node> found;
  std::unordered_set<uint64_t> loaded;  // The slots that code reads by their own addresses.
  for (Node node = 0; node < size(); ++node) {
    found.clear();
    const auto add = [&](uint64_t address, bool is_call) {
      const std::optional<Node> target = is_call ? NodeAt(address) : TargetAt(address);
      if (target && *target != node) found.push_back(*target);
      if (IsFunction(node) && !(target && IsFunction(*target)))
        readers_.push_back({address, node, true});
    };
    if (IsFunction(node)) {
      for (const Reference reference : scans.functions[node].references) {
        if (reference.how != Reference::kLoads) {
          add(reference.address, reference.how == Reference::kCalls);
          continue;
        }
        readers_.push_back({reference.address, node, false});
        if (const uint64_t target = pointers.At(reference.address)) {
          add(target, false);
          loaded.insert(reference.address);
        }
      }
      if (const uint64_t callee = scans.functions[node].last_call) never_return_.insert(callee);
    } else {
      const auto [begin, end, is_object] = pieces_[node - starts_.size()];
      for (const Pointer& pointer : pointers.Within(begin, end - begin)) {
        // Compilers keep pools of addresses with no symbol to divide them.
        const bool is_pooled = !is_object && loaded.contains(pointer.slot);
        if (!pointer.in_got && !is_pooled) add(pointers.Callee(pointer.target), false);
      }
    }
    std::ranges::sort(found);
    targets_[node].assign(found.begin(), std::ranges::unique(found).begin());
    if (!IsFunction(node)) continue;
    for (const Node target : targets_[node]) users_[target].push_back(node);
  }
  std::ranges::sort(readers_, {}, &Reader::address);
  for (const Reader& reader : readers_) {
    if (reader.takes && (bases_.empty() || bases_.back() != reader.address))
      bases_.push_back(reader.address);
  }
}

std::optional<Node> Program::NodeAt(uint64_t address) const {
  // The search is narrowed to the functions of one stretch of the code.
  const size_t stretch = address < first_ ? 0
                                          : std::min<uint64_t>((address - first_) >> stretch_bits_,
                                                               stretches_.size() - 2);
  const size_t function = std::upper_bound(starts_.begin() + stretches_[stretch],
                                           starts_.begin() + stretches_[stretch + 1], address) -
                          starts_.begin();
  if (function > 0 && map.functions[function - 1].Holds(address)) return function - 1;
  const size_t piece =
      std::ranges::upper_bound(pieces_, address, {}, &Piece::begin) - pieces_.begin();
  if (piece > 0 && address < pieces_[piece - 1].end && !Pointers::IsImport(address))
    return starts_.size() + piece - 1;
  return std::nullopt;
}

std::optional<Node> Program::TargetAt(uint64_t address) const {
  const std::optional<Node> node = NodeAt(address);
  const bool is_inside = node && IsFunction(*node) &&
                         map.functions[*node].bounds == Bounds::kStated &&
                         starts_[*node] != address;
  return is_inside && file.type == ET_EXEC ? std::nullopt : node;
}

std::vector<Node> Program::ReadersOf(uint64_t address) const {
  std::vector<Node> functions;
  for (auto reader = std::make_reverse_iterator(
           std::ranges::upper_bound(readers_, address, {}, &Reader::address));
       reader != readers_.rend() &&
       (address - reader->address < kWidestLoad || MayHold(reader->address, address));
       ++reader) {
    if (reader->takes || address - reader->address < kWidestLoad)
      functions.push_back(reader->function);
  }
  return functions;
}

std::vector<Node> Program::NamersOf(uint64_t address) const {
  std::vector<Node> functions;
  for (const Reader& reader : std::ranges::equal_range(readers_, address, {}, &Reader::address))
    functions.push_back(reader.function);
  return functions;
}

bool Program::MayHold(uint64_t base, uint64_t member) const {
  if (member - base >= kLargestStructure) return false;
  return std::ranges::upper_bound(bases_, member) - std::ranges::upper_bound(bases_, base) <
         kMostBases;
}

bool Program::IsConstant(uint64_t address) const {
  return std::ranges::any_of(file.segments, [&](const Segment& segment) {
    return segment.type == PT_LOAD && (segment.flags & PF_W) == 0 &&
           address - segment.address < segment.bytes.size();
  });
}

std::string_view Program::ImportAt(uint64_t address) const {
  const uint64_t index = (address - Pointers::AddressOfImport(0)) / Pointers::kImportSize;
  return Pointers::IsImport(address) && index < dynamic.symbols.size() ? dynamic.symbols[index].name
                                                                       : "";
}

}  // namespace marchkit::audit
