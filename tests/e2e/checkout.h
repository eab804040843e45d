// For tests that do what users do at the command line.

#ifndef MARCHKIT_TESTS_E2E_CHECKOUT_H_
#define MARCHKIT_TESTS_E2E_CHECKOUT_H_

#include <filesystem>
#include <string>
#include <string_view>

#include "tests/support/process.h"

namespace marchkit::test {

// A copy of this checkout, with a Bazel server of its own.
class CheckoutCopy {
 public:
  CheckoutCopy() {
    const std::string source = std::filesystem::canonical(Path("workspace")).parent_path();
    Output({"bash", "-ec",
            "tar -C \"$0\" --exclude=./.git --exclude='./bazel-*' -c . | tar -C $1 -x", source,
            folder_});
    Write("user.bazelrc", "startup --max_idle_secs=120\n");
  }
  CheckoutCopy(const CheckoutCopy&) = delete;
  CheckoutCopy& operator=(const CheckoutCopy&) = delete;
  ~CheckoutCopy() { Run("tools/bazel shutdown"); }

  Result Run(const std::string& script) const { return Shell(folder_, script); }

  void Write(const std::string& path, std::string_view content) const {
    WriteFile(folder_ + "/" + path, content);
  }

 private:
  std::string folder_ = ScratchFolder();
};

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_E2E_CHECKOUT_H_
