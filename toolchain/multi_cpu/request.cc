#include "toolchain/multi_cpu/request.h"

#include <algorithm>
#include <cctype>

#include "toolchain/runtime/cpu_models.h"
#include "toolchain/support/files.h"
#include "toolchain/support/text.h"

namespace marchkit::multi_cpu {
namespace {

marchkit_features Needs(const std::string& cpu, const OwnCpus& own) {
  if (const auto found = own.find(cpu); found != own.end()) return found->second;
  const marchkit_cpu_model* model = marchkit_cpu_find(cpu.c_str());
  if (model == nullptr) support::Fail("there is no CPU '" + Printable(cpu) + "'");
  return model->features;
}

bool IsWithin(marchkit_features some, marchkit_features others) { return (some & ~others) == 0; }

bool IsLessThan(marchkit_features some, marchkit_features others) {
  return IsWithin(some, others) && some != others;
}

}  // namespace

bool IsWorthKeeping(const std::string& cpu, const std::vector<std::string>& cpus,
                    marchkit_features floor, const OwnCpus& own) {
  const marchkit_features needs = Needs(cpu, own);
  // sandybridge has PCLMUL, which x86-64-v3 lacks, and yet its code is the slower.
  const bool is_outdone =
      IsLessThan(needs & MARCHKIT_EMITTED_FEATURES, floor & MARCHKIT_EMITTED_FEATURES);
  const bool is_hidden = std::any_of(
      std::ranges::find(cpus, cpu) + 1, cpus.end(),
      [&](const std::string& later) { return IsWithin(Needs(later, own), needs | floor); });
  return !IsWithin(needs, floor) && !is_outdone && !is_hidden;
}

std::vector<std::string> OrderWarnings(const std::vector<std::string>& cpus, const OwnCpus& own) {
  std::vector<std::string> warnings;
  for (auto cpu = cpus.begin(); cpu != cpus.end(); ++cpu) {
    const auto older = std::find_if(cpu + 1, cpus.end(), [&](const std::string& later) {
      return IsLessThan(Needs(later, own), Needs(*cpu, own));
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
