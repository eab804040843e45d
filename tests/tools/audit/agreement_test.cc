// Holds the auditor's verdicts against what happens on emulated CPUs.

#include <algorithm>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/tools/audit/workbench.h"
#include "toolchain/runtime/cpu_models.h"
#include "toolchain/support/feature_names.h"
#include "tools/emulate/qemu_cpu.h"

namespace marchkit::test {
namespace {

class Agreement : public Workbench, public testing::WithParamInterface<std::string> {};

TEST_P(Agreement, PassesExactlyTheCpusThatRunIt) {
  Build("program", GetParam(), "-s -O2 -march=x86-64");
  const nlohmann::json cpus = Json("program")["cpus"];
  for (const marchkit_cpu_model& cpu : marchkit_cpu_models) {
    if (!NotEmulated(FeatureWords(cpu.features)).empty()) continue;
    const Result result =
        Execute({Path("emulate"), std::string("--cpu=") + cpu.name, folder_ + "/program"});
    EXPECT_EQ(result.status == 0, std::ranges::count(cpus, cpu.name) == 1)
        << cpu.name << ": " << result;
  }
}

std::string Running(const std::string& instruction) {
  return "_Alignas(32) char data[32]; int main(void) { asm volatile(\"" + instruction +
         R"(" : : "S"(data) : "rax", "rdx", "memory"); })";
}

// A loop that the compiler vectorises as it likes.
std::string CompiledFor(const std::string& cpu) {
  return "int a[256], b[256]; __attribute__((target(\"arch=" + cpu + R"(")))
         int main(int n, char** v) { for (int i = 0; i < 256; ++i) a[i] = a[i] * b[i] + n; })";
}

INSTANTIATE_TEST_SUITE_P(
    , Agreement,
    testing::Values(
        Running("tzcnt %%eax, %%eax; endbr64"), Running("haddps %%xmm0, %%xmm0"),
        Running("pshufb %%xmm0, %%xmm0"), Running("crc32 %%eax, %%eax"),
        Running("popcnt %%eax, %%eax"), Running("lahf"), Running("cmpxchg16b (%0)"),
        Running("movbe (%0), %%eax"), Running("extrq %%xmm0, %%xmm0"),
        Running("pclmulqdq $0, %%xmm0, %%xmm0"), Running("aesenc %%xmm0, %%xmm0"),
        Running("sha1msg1 %%xmm0, %%xmm0"), Running("vcvtph2ps %%xmm0, %%ymm0"),
        Running("vfmadd132ps %%ymm0, %%ymm0, %%ymm0"), Running("andn %%eax, %%eax, %%eax"),
        Running("pdep %%eax, %%eax, %%eax"), Running("adcx %%eax, %%eax"),
        // It does not fault where it is missing, so this checks its result.
        R"(int main(void) { int n = 1; asm("lzcnt %0, %0" : "+r"(n)); return n != 31; })",
        CompiledFor("x86-64"), CompiledFor("nehalem"), CompiledFor("sandybridge"),
        CompiledFor("haswell"), CompiledFor("skylake-avx512")));

}  // namespace
}  // namespace marchkit::test
