#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"
#include "toolchain/runtime/cpu_models.h"

namespace marchkit::test {
namespace {

using ::testing::Contains;
using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::StartsWith;

std::vector<std::string> Facts(const std::string& name) {
  return Split(ReadFile("tests/toolchain/cpu/" + name + ".txt"));
}

std::vector<std::string> SettingsOfFeatures(marchkit_features features) {
  std::vector<std::string> settings;
  for (const marchkit_cpu_model& other : marchkit_cpu_models) {
    if ((other.features & ~features) == 0)
      settings.push_back(std::string("at_least_") + other.name);
  }
  for (int i = 0; i < MARCHKIT_FEATURE_COUNT; ++i) {
    if ((features >> i & 1) != 0)
      settings.push_back(std::string("has_") + marchkit_feature_name(i));
  }
  return settings;
}

TEST(Settings, FollowEachCpusFeatures) {
  for (const marchkit_cpu_model& model : marchkit_cpu_models) {
    std::vector<std::string> expected = SettingsOfFeatures(model.features);
    expected.insert(expected.end(), {model.name, std::string("-march=") + model.name});
    std::vector<std::string> actual = Facts(model.name);
    std::erase_if(actual, [](const std::string& fact) {
      return fact[0] != '-' && fact.find('=') != std::string::npos;
    });
    EXPECT_THAT(actual, testing::UnorderedElementsAreArray(expected)) << model.name;
  }
}

TEST(Settings, SelectTakesTheMostCapableKey) {
  EXPECT_THAT(Facts("x86-64"), Contains("level=at_least_x86-64"));
  EXPECT_THAT(Facts("ivybridge"), IsSupersetOf({"line=at_least_ivybridge",
                                                "level=at_least_x86-64-v2", "vector=has_avx"}));
  EXPECT_THAT(Facts("haswell"), Contains("mixed=haswell"));
  EXPECT_THAT(Facts("x86-64-v3"), Contains("mixed=has_avx2"));
  EXPECT_THAT(Facts("znver3"),
              IsSupersetOf({"line=at_least_skylake", "vector=has_avx2", "mixed=at_least_haswell"}));
  EXPECT_THAT(Facts("znver4"), IsSupersetOf({"line=at_least_skylake-avx512",
                                             "level=at_least_x86-64-v4", "vector=has_avx512f"}));
}

TEST(Settings, LevelsAndNamedCpusDoNotNest) {
  EXPECT_THAT(Facts("x86-64-v3"), Not(Contains("at_least_haswell")));
}

TEST(Platforms, TakeOtherSpellings) {
  EXPECT_EQ(Facts("prescott"), Facts("nocona"));
  EXPECT_EQ(Facts("underscores"), Facts("x86-64-v3"));
}

TEST(Tune, AddsOnlyMtune) {
  std::vector<std::string> expected = Facts("sandybridge");
  expected.emplace_back("-mtune=skylake-avx512");
  EXPECT_EQ(Facts("tuned"), expected);
  EXPECT_THAT(Facts("tuned_for_level"), Contains("-mtune=generic"));
}

TEST(Native, BecomesExplicitFlags) {
  EXPECT_THAT(Facts("native"), Each(Not(HasSubstr("native"))));
  EXPECT_THAT(Facts("native"), Contains(StartsWith("-march=")));
  EXPECT_THAT(Facts("native"), Contains(StartsWith("-mtune=")));
}

TEST(Tools, StayAtTheBaseline) { EXPECT_EQ(Facts("tool"), Facts("x86-64")); }

}  // namespace
}  // namespace marchkit::test
