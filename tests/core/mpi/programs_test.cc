// Runs whole programs, as their users do.

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

TEST(CUser, GetsStatusesOutsideTheLifeOfMpiAndForUnknownValues) {
  const std::vector<std::string> lines = Split(Output({Path("c_user")}), "\n");
  EXPECT_THAT(lines, Contains("before: 5 MPI is not initialised: call MPI_Init").Times(4));
  EXPECT_THAT(lines, Contains("during: 0 ").Times(4));
  EXPECT_THAT(lines, Contains("after: 5 MPI_Finalize has already been called").Times(4));
  for (const char* line :
       {"unknown: 1 7 is not a marchkit_mpi_reduction", "unknown: 1 8 is not a marchkit_type",
        "unknown: 1 -1 is not a marchkit_type", "unknown: 1 4 is not a marchkit_op"}) {
    EXPECT_THAT(lines, Contains(line));
  }
}

TEST(CUser, IsStoppedWhenAnOperationMeetsAnotherDatatype) {
  EXPECT_THAT(Execute({Path("c_user"), "misuse"}), Exits(1, "a datatype that it does not know"));
}

TEST(Example, LossFalls) {
  const std::string output = Output({Path("example")});
  std::vector<double> losses;
  for (const std::string& line : Split(output, "\n")) {
    if (line.starts_with("step ")) losses.push_back(std::stod(Split(line).at(3)));
  }
  ASSERT_GE(losses.size(), 2u) << output;
  EXPECT_LT(losses.back(), losses.front() / 20) << output;
  EXPECT_THAT(output, HasSubstr("All 4 ranks have the same weights"));
}

TEST(Benchmark, PrintsARowOfJsonForEachTypeAndLength) {
  const auto rows = nlohmann::json::parse(Output({Path("benchmark"), "--json"}));
  ASSERT_EQ(rows.size(), 24u);
  auto row = rows.begin();
  for (const std::string type : {"f16", "bf16", "f32"}) {
    for (size_t elements = 1 << 10; elements <= 1 << 24; elements *= 4, ++row) {
      EXPECT_EQ(row->size(), 4u);
      EXPECT_EQ(row->at("type"), type);
      EXPECT_EQ(row->at("elements"), elements);
      EXPECT_GT(row->at("marchkit_seconds").get<double>(), 0);
      const auto& mpi = row->at("mpi_seconds");
      EXPECT_TRUE(mpi.is_null() ? type != "f32" : mpi.get<double>() > 0) << *row;
    }
  }
}

TEST(Benchmark, RefusesAnUnknownArgument) {
  EXPECT_THAT(Execute({Path("benchmark"), "--jsno"}), Exits(2, "usage: allreduce [--json]"));
}

}  // namespace
}  // namespace marchkit::test
