#include "tools/audit/code/aarch64/table.h"

#include <array>
#include <deque>
#include <string_view>
#include <vector>

#include "toolchain/support/text.h"

namespace marchkit::audit::aarch64 {
namespace {

#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char kText[] = {
#embed "tools/audit/code/aarch64/instructions.txt"
    , 0};

// The rows are sorted into buckets by the bits that a word has from here up.
constexpr int kShift = 21;

struct Row {
  Encoding encoding;
  const Extensions* needs;
};

struct Table {
  Table() {
    for (std::string_view line : Fields(kText, "\n")) {
      if (ConsumePrefix(line, "=")) {
        groups.push_back(ExtensionsNamed(line));
      } else if (line[0] != '#') {
        for (const std::string_view text : Fields(line, " ")) Add({Hex(text, 0), Hex(text, 9)});
      }
    }
  }

  static uint32_t Hex(std::string_view text, size_t start) {
    return ParseUnsigned(text.substr(start, 8), 16).value_or(0);
  }

  void Add(Encoding encoding) {
    const uint32_t free = ~encoding.mask >> kShift;
    for (uint32_t bits = free;; bits = (bits - 1) & free) {
      buckets[encoding.value >> kShift | bits].push_back({encoding, &groups.back()});
      if (bits == 0) break;
    }
  }

  std::deque<Extensions> groups;
  std::array<std::vector<Row>, 1 << (32 - kShift)> buckets;
};

}  // namespace

const Extensions* NeedsOf(uint32_t word) {
  static const auto* const table = new Table;
  for (const Row& row : table->buckets[word >> kShift]) {
    if (row.encoding.Has(word)) return row.needs;
  }
  return nullptr;
}

}  // namespace marchkit::audit::aarch64
