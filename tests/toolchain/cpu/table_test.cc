// Holds the CPU table against Clang, and the manual against the table.

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"
#include "toolchain/runtime/cpu_models.h"

namespace marchkit::test {
namespace {

std::set<std::string> Macros(const std::string& flag, const std::string& target = "x86_64") {
  std::set<std::string> names;
  const std::string text =
      Output({Path("clang"), "--target=" + target, flag, "-dM", "-E", "-xc", "/dev/null"});
  for (const std::string& line : Split(text, "\n")) names.insert(Split(line)[1]);
  return names;
}

// A row for each feature: its name, its macro, and the features that it implies.
std::vector<std::vector<std::string>> Features() {
  std::vector<std::vector<std::string>> rows;
  for (const std::string& row : Split(Variable("FEATURES"))) rows.push_back(Split(row, ","));
  return rows;
}

TEST(Table, HasExactlyClangsFeaturesForEachCpu) {
  // Left to system code and to intrinsics, or implied by a feature of the table.
  const std::vector<std::string> ignored = Split(R"(
      AMX_BF16 AMX_FP16 AMX_INT8 AMX_TILE AVX512VP2INTERSECT CLDEMOTE CLFLUSHOPT CLWB CLZERO
      CMPCCXADD CRC32 ENQCMD EVEX256 EVEX512 FSGSBASE HRESET INVPCID KL LWP MOVDIR64B MOVDIRI MWAITX
      PCONFIG PKU PREFETCHI PRFCHW PTWRITE RDPID RDPRU RDRND RDSEED SERIALIZE SGX SHSTK TSXLDTRK
      UINTR WAITPKG WBNOINVD WIDEKL XSAVE XSAVEC XSAVEOPT XSAVES)");
  const auto features = Features();
  const std::set<std::string> baseline = Macros("-march=x86-64");
  for (const marchkit_cpu_model& model : marchkit_cpu_models) {
    std::set<std::string> actual = Macros(std::string("-march=") + model.name);
    for (const std::string& name : ignored) actual.erase("__" + name + "__");
    // Macros in lower case name the model.
    std::erase_if(
        actual, [&](const std::string& name) { return baseline.contains(name) || name[2] >= 'a'; });
    std::set<std::string> expected;
    for (size_t i = 0; i < features.size(); ++i) {
      if ((model.features >> i & 1) != 0) expected.insert(features[i][1]);
    }
    EXPECT_EQ(actual, expected) << model.name;
  }
}

TEST(Table, ImpliesOnlyWhatClangDoes) {
  const auto features = Features();
  for (const auto& feature : features) {
    const std::set<std::string> macros = Macros("-m" + feature[0]);
    for (const auto& other : features) {
      if (std::find(feature.begin() + 2, feature.end(), other[0]) != feature.end()) {
        EXPECT_TRUE(macros.contains(other[1])) << feature[0] << " implies " << other[0];
      }
    }
  }
}

TEST(Table, HasClangsFeaturesForEachArmCpu) {
  const std::map<std::string, std::string> macros = {
      {"crc32", "CRC32"}, {"lse", "ATOMICS"},  {"dotprod", "DOTPROD"},
      {"sve", "SVE"},     {"bf16", "BF16"},    {"i8mm", "MATMUL_INT8"},
      {"rdm", "QRDMX"},   {"rcpc", "RCPC"},    {"fp16", "FP16_VECTOR_ARITHMETIC"},
      {"jscvt", "JCVT"},  {"fcma", "COMPLEX"}, {"fp16fml", "FP16_FML"},
      {"sha3", "SHA3"},   {"frint", "FRINT"},  {"sve2", "SVE2"},
      {"mops", "MOPS"},   {"cssc", "CSSC"}};
  for (const std::string& row : Split(Variable("ARM_CPUS"))) {
    const std::vector<std::string> cpu = Split(row, ",");
    const std::set<std::string> actual = Macros("-mcpu=" + cpu[0], "aarch64");
    for (const auto& [feature, macro] : macros) {
      EXPECT_EQ(actual.contains("__ARM_FEATURE_" + macro), std::ranges::count(cpu, feature) == 1)
          << cpu[0] << ' ' << feature;
    }
  }
}

TEST(Table, IsInTheManual) {
  const std::vector<std::string> words = Split(ReadFile(Path("manual")), " \n,|`()");
  for (const marchkit_cpu_model& model : marchkit_cpu_models) {
    EXPECT_TRUE(testing::Value(words, testing::Contains(model.name))) << model.name;
  }
  for (const auto& feature : Features()) {
    EXPECT_TRUE(testing::Value(words, testing::Contains(feature[0]))) << feature[0];
  }
}

}  // namespace
}  // namespace marchkit::test
