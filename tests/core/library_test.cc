// Looks at the machine code of libmarchkit.so.

#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"
#include "toolchain/runtime/cpu_models.h"
#include "toolchain/support/feature_names.h"

namespace marchkit::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::Not;

bool Holds(const std::string& suffix, const std::string& pattern) {
  const std::string script =
      "$PATH_OF_objdump -d --no-show-raw-insn $PATH_OF_portable | "
      "awk '/>:$/ { on = /\\." +
      suffix + ">/ } on' | grep -E '" + pattern + "'";
  return Shell(".", script).status == 0;
}

TEST(Library, HasVariantsThatUseTheVectorsOfTheirCpu) {
  const struct {
    const char *suffix, *has, *lacks;
  } rows[] = {{"x86_64", "\taddps", "%ymm"},
              {"sandybridge", "vaddps.*%ymm", "vcvtph2ps"},
              {"ivybridge", "vcvtph2ps", "vpaddd.*%ymm"},
              {"haswell", "vpaddd.*%ymm", "%zmm"},
              // Zen 4's f16 sum, at 256 bits, is a * 1 + b. No other f32 may be fused.
              {"skylake_avx512", "vcvtph2ps.*%zmm", "vfmadd...ps.*%[xz]mm"}};
  for (const auto& row : rows) {
    EXPECT_TRUE(Holds(row.suffix, row.has)) << row.suffix;
    EXPECT_FALSE(Holds(row.suffix, row.lacks)) << row.suffix;
  }
}

TEST(Library, AsksOnlyForALevelsFeatures) {
  const std::string library = ReadFile(Path("portable"));
  for (const auto& [variant, level] :
       {std::pair("haswell", "x86-64-v3"), {"skylake-avx512", "x86-64-v4"}}) {
    // The variant's note holds its name and its gate.
    const std::string note =
        std::string(variant) + '\0' + FeatureWords(marchkit_cpu_find(level)->features) + '\0';
    EXPECT_NE(library.find(note), std::string::npos) << variant;
  }
}

TEST(Library, LeavesOutVariantsBelowTheBuildsCpu) {
  std::vector<std::string> symbols = Split(Output({Path("nm"), "-j", Path("haswell")}));
  std::erase_if(symbols,
                [](const std::string& name) { return !name.starts_with("marchkit_kernel_cpu."); });
  EXPECT_THAT(symbols, testing::ElementsAre("marchkit_kernel_cpu.haswell",
                                            "marchkit_kernel_cpu.skylake_avx512"));
}

TEST(Library, CallsNoConversionRoutine) {
  EXPECT_THAT(Output({Path("nm"), Path("portable")}),
              Not(ContainsRegex("__(extend|trunc|gnu_[fh]2)")));
}

TEST(Library, ExportsOnlyItsInterface) {
  EXPECT_EQ(Split(Output({Path("nm"), "-Dj", "--defined-only", Path("portable")})),
            Split("marchkit_adasum marchkit_convert marchkit_dot_norms marchkit_get_flush_denormal "
                  "marchkit_kernel_cpu marchkit_reduce marchkit_scale marchkit_scaled_add "
                  "marchkit_set_flush_denormal"));
}

}  // namespace
}  // namespace marchkit::test
