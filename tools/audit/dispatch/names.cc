#include "tools/audit/dispatch/names.h"

#include <algorithm>
#include <string>

#include "toolchain/support/text.h"
#include "tools/audit/code/cpus.h"

namespace marchkit::audit {
namespace {

bool HoldsAny(std::string_view name, std::string_view words) {
  return std::ranges::any_of(Fields(words),
                             [&](std::string_view word) { return Contains(name, word); });
}

constexpr std::string_view kInstructionSets =
    "avx sse3 sse4 sse_4 fma3 fma4 bmi2 f16c vnni aesni clmul padlock "
    "_sve _sme dotprod i8mm pmull armv8 neoverse thunderx a64fx";

}  // namespace

bool StatesInstructionSet(std::string_view name) {
  const std::string lower = Lower(name);
  // The vector function ABI has c for AVX, d for AVX2, e for AVX-512 and s for SVE.
  return HoldsAny(name.substr(0, 5), "_ZGVc _ZGVd _ZGVe _ZGVs") ||
         HoldsAny(lower, kInstructionSets) ||
         std::ranges::any_of(ArchitectureNamed("x86_64").cpus, [&](const Cpu& cpu) {
           return cpu.features.any() && Contains(lower, cpu.name);
         });
}

bool TellsOfCpu(std::string_view name) {
  const std::string lower = Lower(name);
  if (Contains(lower, "cpu") &&
      HoldsAny(
          lower,
          "cpuid feature flags capabilit caps cpu_model cpu_isa cpuinfo_isa cpu_has cpu_supports"))
    return true;
  return HoldsAny(lower, "ia32cap armcap hwcap supportedtargets chosentarget") ||
         (HoldsAny(lower, kInstructionSets) &&
          HoldsAny(lower, "has have support enabled available"));
}

}  // namespace marchkit::audit
