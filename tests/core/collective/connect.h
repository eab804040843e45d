// How the ranks of a test become a group. Each transport has a file that defines this.

#ifndef MARCHKIT_TESTS_CORE_COLLECTIVE_CONNECT_H_
#define MARCHKIT_TESTS_CORE_COLLECTIVE_CONNECT_H_

#include <string>

#include "marchkit_collective.h"

namespace marchkit::test {

// Collective. Returns null if it fails. All ranks give one name, which no other group has.
marchkit_group* Connect(const std::string& name, int rank, int ranks, double timeout_seconds);

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_CORE_COLLECTIVE_CONNECT_H_
