#include "toolchain/multi_cpu/request.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "toolchain/runtime/cpu_models.h"

namespace marchkit::multi_cpu {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Table Floor(const char* cpu) {
  Table table;
  table.emitted = MARCHKIT_EMITTED_FEATURES;
  table.floor = marchkit_cpu_find(cpu)->features;
  for (const marchkit_cpu_model& model : marchkit_cpu_models)
    table.needs[model.name] = model.features;
  return table;
}

TEST(Request, KeepsOnlyVariantsThatCanWin) {
  EXPECT_TRUE(IsWorthKeeping("nehalem", {"nehalem", "haswell"}, Floor("x86-64")));
  EXPECT_FALSE(IsWorthKeeping("nehalem", {"nehalem", "haswell"}, Floor("sandybridge")));
  EXPECT_FALSE(IsWorthKeeping("haswell", {"haswell", "nehalem"}, Floor("x86-64")));
  // It has PCLMUL, which the floor lacks, and yet the floor's code is the faster.
  EXPECT_FALSE(IsWorthKeeping("sandybridge", {"sandybridge"}, Floor("x86-64-v3")));
}

TEST(Request, WarnsOfTheWrongOrder) {
  EXPECT_THAT(OrderWarnings({"nehalem", "haswell", "bdver1"}, Floor("x86-64")), IsEmpty());
  EXPECT_THAT(OrderWarnings({"haswell", "nehalem"}, Floor("x86-64")),
              ElementsAre(HasSubstr("haswell in `cpus` is never chosen, because nehalem comes")));
}

TEST(Request, TakesOnlyCNames) {
  EXPECT_THAT(NameProblems({"f", "_F9"}), IsEmpty());
  for (const std::string name : {"a::f", "", "9f", "f()", "f\ng"}) {
    EXPECT_THAT(NameProblems({name}), ElementsAre(HasSubstr("is not a C name")));
  }
}

}  // namespace
}  // namespace marchkit::multi_cpu
