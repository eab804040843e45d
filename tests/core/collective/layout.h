// Where a test over a network has its ranks, by $LAYOUT:
//
//   together  all share memory
//   apart     none does
//   mixed     the even ranks do
//   machines  the odd ranks are on another machine, whose network namespace is $OTHER_MACHINE

#ifndef MARCHKIT_TESTS_CORE_COLLECTIVE_LAYOUT_H_
#define MARCHKIT_TESTS_CORE_COLLECTIVE_LAYOUT_H_

#include <fcntl.h>
#include <sched.h>

#include <cstdlib>
#include <string_view>

#include "gtest/gtest.h"

namespace marchkit::test {

struct Place {
  const char* interface;
  int local_ranks;
};

inline Place TakePlace(int rank, int ranks) {
  const std::string_view layout = std::getenv("LAYOUT");
  const bool is_odd = rank % 2 == 1;
  const int alike = is_odd ? ranks / 2 : (ranks + 1) / 2;
  if (layout == "together") return {"lo", ranks};
  if (layout == "machines") {
    if (is_odd) EXPECT_EQ(setns(open(std::getenv("OTHER_MACHINE"), O_RDONLY), CLONE_NEWNET), 0);
    return {"cable", alike};
  }
  if (layout == "mixed" && !is_odd) return {"lo", alike};
  setenv("MARCHKIT_SHARED_MEMORY", is_odd ? " Off\r" : "0", 1);
  return {"lo", 1};
}

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_CORE_COLLECTIVE_LAYOUT_H_
