// A copy of this checkout, in which a test does what users do at the command line.

#ifndef MARCHKIT_TESTS_SUPPORT_CHECKOUT_H_
#define MARCHKIT_TESTS_SUPPORT_CHECKOUT_H_

#include <string>

#include "tests/support/process.h"

namespace marchkit::test {

class Checkout {
 public:
  // `project` is the folder in the copy where commands run, with a Bazel server of its own.
  explicit Checkout(const std::string& project = ".");
  Checkout(const Checkout&) = delete;
  Checkout& operator=(const Checkout&) = delete;
  ~Checkout();

  // Runs a script in which `bazel` is the copy's tools/bazel, and $marchkit the copy.
  Result Run(const std::string& script) const;

  void Write(const std::string& path, const std::string& content) const;

 private:
  std::string root_ = ScratchFolder();
  std::string project_;
};

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_SUPPORT_CHECKOUT_H_
