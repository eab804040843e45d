#include "tools/emulate/qemu_cpu.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/support/text.h"
#include "tools/emulate/qemu_table.h"

namespace marchkit {
namespace {

struct Feature {
  std::string_view architecture;
  std::string_view name;
  std::string_view flag;   // Empty if only a model brings the feature.
  std::string_view needs;  // QEMU gets the feature wrong without these.
};

#define MARCHKIT_X(...) {__VA_ARGS__},
constexpr Feature kFeatures[] = {MARCHKIT_QEMU_FEATURES(MARCHKIT_X)};
constexpr EmulatedCpu kCpus[] = {MARCHKIT_QEMU_CPUS(MARCHKIT_X)};
#undef MARCHKIT_X

// Returns the oldest model with all the features that no switch can add.
std::string_view ModelFor(const EmulatedCpu& cpu) {
  for (const EmulatedCpu& known : CpusOf(cpu.architecture)) {
    const auto is_lacking = [&](const Feature& feature) {
      return feature.flag.empty() && HasField(cpu.features, feature.name) &&
             !HasField(known.features, feature.name);
    };
    if (std::ranges::none_of(kFeatures, is_lacking)) return known.model;
  }
  return "max";
}

}  // namespace

std::vector<EmulatedCpu> CpusOf(std::string_view architecture) {
  std::vector<EmulatedCpu> cpus;
  for (const EmulatedCpu& cpu : kCpus) {
    if (cpu.architecture == architecture) cpus.push_back(cpu);
  }
  return cpus;
}

std::vector<std::string_view> NotEmulated(std::string_view features) {
  const auto is_there = [&](std::string_view name) { return HasField(features, name); };
  std::vector<std::string_view> rest = Fields(features);
  for (const Feature& feature : kFeatures) {
    if (std::ranges::all_of(Fields(feature.needs), is_there)) std::erase(rest, feature.name);
  }
  return rest;
}

std::string QemuCpu(const EmulatedCpu& cpu, std::string_view options) {
  std::string text = Cat(cpu.model.empty() ? ModelFor(cpu) : cpu.model, options);
  if (HasField(cpu.features, "avx")) text += ",+xsave";
  for (const Feature& feature : kFeatures) {
    if (feature.architecture != cpu.architecture || feature.flag.empty()) continue;
    text += Cat(HasField(cpu.features, feature.name) ? ",+" : ",-", feature.flag);
  }
  return text;
}

std::string FirstLacked(std::string_view cpu, std::string_view lacks) {
  for (std::string_view word : Fields(cpu, ",")) {
    if (!HasField(lacks, word)) continue;
    ConsumePrefix(word, "+");
    return std::string(word);
  }
  return "";
}

}  // namespace marchkit
