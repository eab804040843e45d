#include "tools/emulate/qemu_cpu.h"

#include <string>
#include <string_view>
#include <utility>

#include "toolchain/runtime/cpu_detect.h"
#include "toolchain/support/text.h"

namespace marchkit {
namespace {

struct Emulated {
  marchkit_features feature;
  const char* flag;
  marchkit_features needs;  // QEMU gets the feature wrong without these.
};

#define MARCHKIT_X(id, flag, needs) {MARCHKIT_FEATURE(id), flag, needs},
constexpr Emulated kEmulated[] = {MARCHKIT_QEMU_FEATURES(MARCHKIT_X)};
#undef MARCHKIT_X

const char* BaseModel(std::string_view name) {
#define MARCHKIT_X(cpu, vendor, qemu, rank, features) {cpu, qemu},
  constexpr std::pair<std::string_view, const char*> kModels[] = {MARCHKIT_CPU_TABLE(MARCHKIT_X)};
#undef MARCHKIT_X
  for (const auto& [cpu, model] : kModels) {
    if (cpu == name) return model;
  }
  return kModels[0].second;
}

}  // namespace

marchkit_features NotEmulated(marchkit_features features) {
  marchkit_features rest = features;
  for (const auto& [feature, flag, needs] : kEmulated) {
    if ((needs & ~features) == 0) rest &= ~feature;
  }
  return rest;
}

std::string QemuCpu(std::string_view name, marchkit_features features) {
  // Without check=off QEMU warns of each system-level feature that it lacks.
  std::string cpu = std::string(BaseModel(name)) + ",check=off";
  if ((features & MARCHKIT_FEATURE(AVX)) != 0) cpu += ",+xsave";
  for (const auto& [feature, flag, needs] : kEmulated) {
    cpu += (features & feature) != 0 ? ",+" : ",-";
    cpu += flag;
  }
  return cpu;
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
