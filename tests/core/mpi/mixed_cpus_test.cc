// Runs with all the other cases, under one_cpu_each.sh.

#include "tests/core/mpi/world.h"

namespace marchkit::test {
namespace {

TEST(MixedCpus, EachRankHasItsOwnVariant) {
  constexpr const char* kVariants[] = {"x86-64", "sandybridge", "ivybridge", "haswell"};
  EXPECT_STREQ(marchkit_kernel_cpu(), kVariants[Rank()]);
}

}  // namespace
}  // namespace marchkit::test
