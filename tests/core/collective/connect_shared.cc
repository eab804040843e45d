#include "gtest/gtest.h"
#include "tests/core/collective/connect.h"

namespace marchkit::test {

marchkit_group* Connect(const std::string& name, int rank, int ranks, double timeout_seconds) {
  marchkit_group* group = nullptr;
  EXPECT_EQ(marchkit_group_join(&group, name.c_str(), rank, ranks, timeout_seconds), 0)
      << marchkit_group_last_error();
  EXPECT_EQ(marchkit_group_local_ranks(group), ranks);
  return group;
}

}  // namespace marchkit::test
