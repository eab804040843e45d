// A copy of a standalone example.

#ifndef MARCHKIT_TESTS_EXAMPLES_PROJECT_H_
#define MARCHKIT_TESTS_EXAMPLES_PROJECT_H_

#include <string>

#include "gtest/gtest.h"
#include "tests/support/checkout.h"

namespace marchkit::test {

// `example` is "workspace" or "bzlmod".
class Project : public Checkout {
 public:
  explicit Project(const std::string& example);
};

// For tests that share one copy of examples/workspace.
class InWorkspaceExample : public testing::Test {
 protected:
  static void SetUpTestSuite() { project = new Project("workspace"); }
  static void TearDownTestSuite() { delete project; }
  static inline const Project* project;
};

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_EXAMPLES_PROJECT_H_
