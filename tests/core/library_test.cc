// Looks at the machine code of libmarchkit.so, as built for each CPU.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::Each;
using ::testing::Not;
using ::testing::StartsWith;

struct Variant {
  const char* cpu;
  const char* has;
  const char* lacks;
};

class Library : public testing::TestWithParam<Variant> {
 protected:
  const std::string path_ = std::string("tests/core/") + GetParam().cpu + "/libmarchkit.so";
};

TEST_P(Library, UsesTheVectorsOfItsCpu) {
  const std::string code = Output({Path("objdump"), "-d", "--no-show-raw-insn", path_});
  EXPECT_TRUE(testing::Value(code, ContainsRegex(GetParam().has))) << GetParam().has;
  EXPECT_TRUE(testing::Value(code, Not(ContainsRegex(GetParam().lacks)))) << GetParam().lacks;
}

TEST_P(Library, CallsNoConversionRoutine) {
  EXPECT_THAT(Output({Path("nm"), path_}), Not(ContainsRegex("__(extend|trunc|gnu_[fh]2)")));
}

TEST_P(Library, ExportsOnlyItsInterface) {
  const auto symbols = Split(Output({Path("nm"), "-Dj", "--defined-only", path_}));
  EXPECT_THAT(symbols, testing::Contains("marchkit_reduce"));
  EXPECT_THAT(symbols, Each(StartsWith("marchkit_")));
  EXPECT_THAT(symbols, Each(Not(testing::EndsWith("_kernel"))));
}

INSTANTIATE_TEST_SUITE_P(, Library,
                         testing::Values(Variant{"x86-64", "\taddps", "%ymm"},
                                         Variant{"sandybridge", "vaddps[^\n]*%ymm", "vcvtph2ps"},
                                         Variant{"ivybridge", "vcvtph2ps", "vpaddd[^\n]*%ymm"},
                                         Variant{"haswell", "vpaddd[^\n]*%ymm", "%zmm"},
                                         Variant{"skylake-avx512", "vcvtph2ps[^\n]*%zmm",
                                                 "vfmadd"}));

}  // namespace
}  // namespace marchkit::test
