// A copy of this checkout, in which a test does what users do at the command line.

#ifndef MARCHKIT_TESTS_SUPPORT_CHECKOUT_H_
#define MARCHKIT_TESTS_SUPPORT_CHECKOUT_H_

#include <string>

#include "tests/support/process.h"

namespace marchkit::test {

// For a .bazelrc. A server that is left behind ends, and one that lives for minutes gains nothing
// from Java's second, slow compiler.
inline constexpr char kStartupOptions[] =
    "startup --max_idle_secs=900 --host_jvm_args=-XX:TieredStopAtLevel=1\n";

// A script that turns the current folder into a git repository with one commit.
inline constexpr char kCommitAll[] =
    "git init -q; git add -A\n"
    "git -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm test\n";

// Copies the files alone, for a test that starts no Bazel.
void CopyCheckout(const std::string& folder);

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

// A server takes long to start, so tests share this copy, each with packages of its own.
const Checkout& SharedCheckout();

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_SUPPORT_CHECKOUT_H_
