#include "tools/audit/dispatch/names.h"

#include <algorithm>
#include <string>

#include "toolchain/runtime/cpu_models.h"
#include "toolchain/support/text.h"

namespace marchkit::audit {
namespace {

bool HoldsAny(std::string_view name, std::string_view words) {
  return std::ranges::any_of(Fields(words),
                             [&](std::string_view word) { return Contains(name, word); });
}

constexpr std::string_view kInstructionSets =
    "avx sse3 sse4 sse_4 fma3 fma4 bmi2 f16c vnni aesni clmul padlock";

}  // namespace

bool StatesInstructionSet(std::string_view name) {
  const std::string lower = Lower(name);
  // The vector function ABI has c for AVX, d for AVX2 and e for AVX-512.
  return HoldsAny(name.substr(0, 5), "_ZGVc _ZGVd _ZGVe") || HoldsAny(lower, kInstructionSets) ||
         std::ranges::any_of(marchkit_cpu_models, [&](const marchkit_cpu_model& cpu) {
           return cpu.features != 0 && Contains(lower, cpu.name);
         });
}

bool TellsOfCpu(std::string_view name) {
  const std::string lower = Lower(name);
  if (Contains(lower, "cpu") &&
      HoldsAny(
          lower,
          "cpuid feature flags capabilit caps cpu_model cpu_isa cpuinfo_isa cpu_has cpu_supports"))
    return true;
  return HoldsAny(lower, "ia32cap hwcap supportedtargets chosentarget") ||
         (HoldsAny(lower, kInstructionSets) &&
          HoldsAny(lower, "has have support enabled available"));
}

}  // namespace marchkit::audit
