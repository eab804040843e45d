#include "tools/emulate/qemu_cpu.h"

#include <string>
#include <string_view>
#include <utility>

#include "toolchain/runtime/cpu_detect.h"

namespace marchkit {
namespace {

// The features that QEMU 10 emulates, under its names.
constexpr std::pair<marchkit_features, const char*> kEmulated[] = {
    {MARCHKIT_FEATURE(SSE3), "pni"},      {MARCHKIT_FEATURE(SSSE3), "ssse3"},
    {MARCHKIT_FEATURE(SSE4_1), "sse4.1"}, {MARCHKIT_FEATURE(SSE4_2), "sse4.2"},
    {MARCHKIT_FEATURE(SSE4A), "sse4a"},   {MARCHKIT_FEATURE(CX16), "cx16"},
    {MARCHKIT_FEATURE(SAHF), "lahf-lm"},  {MARCHKIT_FEATURE(POPCNT), "popcnt"},
    {MARCHKIT_FEATURE(LZCNT), "abm"},     {MARCHKIT_FEATURE(MOVBE), "movbe"},
    {MARCHKIT_FEATURE(BMI), "bmi1"},      {MARCHKIT_FEATURE(BMI2), "bmi2"},
    {MARCHKIT_FEATURE(ADX), "adx"},       {MARCHKIT_FEATURE(AES), "aes"},
    {MARCHKIT_FEATURE(SHA), "sha-ni"},    {MARCHKIT_FEATURE(PCLMUL), "pclmulqdq"},
    {MARCHKIT_FEATURE(AVX), "avx"},       {MARCHKIT_FEATURE(F16C), "f16c"},
    {MARCHKIT_FEATURE(FMA), "fma"},       {MARCHKIT_FEATURE(AVX2), "avx2"},
    {MARCHKIT_FEATURE(VAES), "vaes"},
};

const char* BaseModel(std::string_view name) {
#define MARCHKIT_X(cpu, vendor, qemu, features) {cpu, qemu},
  constexpr std::pair<std::string_view, const char*> kModels[] = {MARCHKIT_CPU_TABLE(MARCHKIT_X)};
#undef MARCHKIT_X
  for (const auto& [cpu, model] : kModels) {
    if (cpu == name) return model;
  }
  return kModels[0].second;
}

}  // namespace

marchkit_features NotEmulated(marchkit_features features) {
  // QEMU 10 runs LZCNT as BSR unless the CPU has BMI too, which barcelona has not.
  const marchkit_features faulty =
      (features & MARCHKIT_FEATURE(BMI)) == 0 ? features & MARCHKIT_FEATURE(LZCNT) : 0;
  for (const auto& [feature, flag] : kEmulated) features &= ~feature;
  return features | faulty;
}

std::string QemuCpu(std::string_view name, marchkit_features features) {
  // Without check=off QEMU warns of each system-level feature that it lacks.
  std::string cpu = std::string(BaseModel(name)) + ",check=off";
  if ((features & MARCHKIT_FEATURE(AVX)) != 0) cpu += ",+xsave";
  for (const auto& [feature, flag] : kEmulated) {
    cpu += (features & feature) != 0 ? ",+" : ",-";
    cpu += flag;
  }
  return cpu;
}

}  // namespace marchkit
