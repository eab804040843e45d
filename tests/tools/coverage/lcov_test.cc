#include "tools/coverage/lcov.h"

#include <string>

#include "gtest/gtest.h"

namespace marchkit::coverage {
namespace {

std::string Same(std::string name) { return name; }

constexpr char kSum[] = R"(SF:a.cc
FN:1,f
FN:9,g
FNDA:3,f
FNDA:0,g
FNF:2
FNH:1
BRDA:2,0,0,3
BRDA:2,0,1,0
BRDA:9,0,0,-
BRF:3
BRH:1
DA:2,3
DA:9,0
DA:10,1
LH:2
LF:3
end_of_record
)";

TEST(Report, SumsTracefiles) {
  Report report;
  report.Add("SF:a.cc\nFN:1,f\nFNDA:1,f\nBRDA:2,0,0,-\nBRDA:9,0,0,-\nDA:10,1\nDA:2,1\nLH:7\n",
             Same);
  report.Add("SF:a.cc\nFN:9,g\nFNDA:2,f\nBRDA:2,0,0,3\nBRDA:2,0,1,0\nDA:2,2\nDA:9,0\n", Same);
  EXPECT_EQ(report.Tracefile(), kSum);
}

TEST(Report, ReadsWhatItWritesAndLeavesOutOtherSources) {
  Report report;
  report.Add(std::string(kSum) + "SF:b.cc\nDA:2,5\nend_of_record\n",
             [](const std::string& name) { return name == "a.cc" ? name : ""; });
  EXPECT_EQ(report.Tracefile(), kSum);
}

}  // namespace
}  // namespace marchkit::coverage
