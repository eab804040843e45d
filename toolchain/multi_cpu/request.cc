#include "toolchain/multi_cpu/request.h"

#include <algorithm>
#include <cctype>

#include "toolchain/support/text.h"

namespace marchkit::multi_cpu {
namespace {

bool IsWithin(Features some, Features others) { return (some & ~others) == 0; }

bool IsLessThan(Features some, Features others) { return IsWithin(some, others) && some != others; }

}  // namespace

Table Table::Read(const support::Plan& plan) {
  const auto mask = [](const std::string& text) { return std::stoull(text, nullptr, 16); };
  Table table = {plan.One("architecture"),
                 plan.All("feature"),
                 mask(plan.One("emitted")),
                 mask(plan.One("floor")),
                 {}};
  for (const support::Plan& cpu : plan.Groups("known_cpu")) {
    table.needs[cpu.One("known_cpu")] = mask(cpu.One("needs"));
  }
  return table;
}

std::string Table::Words(Features features) const {
  std::vector<std::string> words;
  for (size_t i = 0; i < names.size(); ++i) {
    if ((features >> i & 1) != 0) words.push_back(names[i]);
  }
  return Join(words, " ");
}

bool IsWorthKeeping(const std::string& cpu, const std::vector<std::string>& cpus,
                    const Table& table) {
  const Features needs = table.needs.at(cpu), floor = table.floor;
  // sandybridge has PCLMUL, which x86-64-v3 lacks, and yet its code is the slower.
  const bool is_outdone = IsLessThan(needs & table.emitted, floor & table.emitted);
  const bool is_hidden = std::any_of(
      std::ranges::find(cpus, cpu) + 1, cpus.end(),
      [&](const std::string& later) { return IsWithin(table.needs.at(later), needs | floor); });
  return !IsWithin(needs, floor) && !is_outdone && !is_hidden;
}

std::vector<std::string> OrderWarnings(const std::vector<std::string>& cpus, const Table& table) {
  std::vector<std::string> warnings;
  for (auto cpu = cpus.begin(); cpu != cpus.end(); ++cpu) {
    const auto older = std::find_if(cpu + 1, cpus.end(), [&](const std::string& later) {
      return IsLessThan(table.needs.at(later), table.needs.at(*cpu));
    });
    if (older == cpus.end()) continue;
    warnings.push_back(*cpu + " in `cpus` is never chosen, because " + *older +
                       " comes after it. List them from least to most capable.");
  }
  return warnings;
}

std::vector<std::string> NameProblems(const std::vector<std::string>& functions) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::vector<std::string> problems;
  for (const std::string& name : functions) {
    if (!name.empty() && (name[0] < '0' || name[0] > '9') && std::ranges::all_of(name, is_letter)) {
      continue;
    }
    problems.push_back("\"" + Printable(name) +
                       "\" in `functions` is not a C name. Declare the function extern \"C\", and "
                       "give its name alone.");
  }
  return problems;
}

}  // namespace marchkit::multi_cpu
