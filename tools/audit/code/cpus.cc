#include "tools/audit/code/cpus.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "toolchain/runtime/cpu_models.h"
#include "tools/audit/code/cpu_lists.h"

namespace marchkit::audit {
namespace {

// No guard or gate tests for the second of a row. It came with a version of Arm's architecture that
// no CPU with the first is older than, and compilers use it for such CPUs.
constexpr std::pair<std::string_view, std::string_view> kOfSameAge[] = {
    {"lse rdm", "lor"}, {"sve bf16 i8mm", "flagm pauth rcpc2"}, {"sve2", "flagm pauth rcpc2 sb"}};

std::vector<Architecture>* ReadTable() {
#define MARCHKIT_X(name, title, features) {name, title, {}},
  auto* all = new std::vector<Architecture>{MARCHKIT_ARCHITECTURES(MARCHKIT_X)};
#undef MARCHKIT_X
  struct Row {
    std::string_view architecture, name, vendor, features, extras;
  };
#define MARCHKIT_X(...) {__VA_ARGS__},
  constexpr Row kRows[] = {MARCHKIT_CPUS(MARCHKIT_X)};
#undef MARCHKIT_X
  for (const Row& row : kRows) {
    Architecture& architecture = *std::ranges::find(*all, row.architecture, &Architecture::name);
    const Extensions features = ExtensionsNamed(row.features);
    architecture.cpus.push_back({&architecture, row.name, row.vendor, features,
                                 WithImplied(features) | ExtensionsNamed(row.extras)});
  }
  return all;
}

}  // namespace

const std::vector<Architecture>& Architectures() {
  static const auto* const all = ReadTable();
  return *all;
}

const Architecture& ArchitectureNamed(std::string_view name) {
  return *std::ranges::find(Architectures(), name, &Architecture::name);
}

const Cpu* FindCpu(std::string_view name) {
  std::string text(name);
#define MARCHKIT_X(alias, name) \
  if (marchkit_same_name(text.c_str(), alias) != 0) text = name;
  MARCHKIT_ALIASES(MARCHKIT_X)
#undef MARCHKIT_X
  for (const Architecture& architecture : Architectures()) {
    for (const Cpu& cpu : architecture.cpus) {
      if (marchkit_same_name(text.c_str(), std::string(cpu.name).c_str()) != 0) return &cpu;
    }
  }
  return nullptr;
}

Extensions WithImplied(Extensions extensions) {
  static const auto* const rules = [] {
#define MARCHKIT_X(name, implied) {name, implied},
    std::vector<std::pair<std::string_view, std::string_view>> rows = {
        MARCHKIT_IMPLIED(MARCHKIT_X)};
#undef MARCHKIT_X
    std::ranges::copy(kOfSameAge, std::back_inserter(rows));
    auto* all = new std::vector<std::pair<Extensions, Extensions>>;
    for (const auto& [some, more] : rows)
      all->emplace_back(ExtensionsNamed(some), ExtensionsNamed(more));
    return all;
  }();
  for (const auto& [some, more] : *rules) {
    if ((some & ~extensions).none()) extensions |= more;
  }
  return extensions;
}

}  // namespace marchkit::audit
