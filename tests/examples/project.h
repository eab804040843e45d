// A copy of a standalone example.

#ifndef MARCHKIT_TESTS_EXAMPLES_PROJECT_H_
#define MARCHKIT_TESTS_EXAMPLES_PROJECT_H_

#include <string>

#include "gtest/gtest.h"
#include "tests/support/checkout.h"

namespace marchkit::test {

// `example` is "workspace", "bzlmod" or "tour".
class Project : public Checkout {
 public:
  explicit Project(const std::string& example);

  // Lists those of marchkit's repositories that have been fetched, Bazel's rules aside.
  std::string Fetched() const;
};

// Options that only save time. With them, projects share what they compile of marchkit.
std::string TimeSavingOptions();

// A server takes long to start, so tests share one copy of each example, and keep to packages of
// their own in it. These two are made when they are first asked for.
class SharedProject : public Project {
 public:
  explicit SharedProject(const std::string& example);

  // What the first build fetched, which was that of a plain program.
  std::string fetched_for_hello;
};
const SharedProject& WorkspaceProject();
const SharedProject& BzlmodProject();

class InWorkspaceExample : public testing::Test {
 protected:
  static void SetUpTestSuite() { project = &WorkspaceProject(); }
  static inline const Project* project;
};

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_EXAMPLES_PROJECT_H_
