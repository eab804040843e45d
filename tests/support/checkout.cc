#include "tests/support/checkout.h"

#include <filesystem>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace marchkit::test {

void CopyCheckout(const std::string& folder) {
  const std::string source = std::filesystem::canonical(Path("workspace")).parent_path();
  EXPECT_THAT(Shell(source, "tar --exclude=./.git --exclude='bazel-*' -c . | tar -xC " + folder),
              Exits(0, ""));
}

Checkout::Checkout(const std::string& project) : project_(root_ + "/" + project) {
  CopyCheckout(root_);
  WriteFile(root_ + "/user.bazelrc", kStartupOptions);
}

Checkout::~Checkout() { Run("bazel shutdown; cd $marchkit; bazel shutdown"); }

Result Checkout::Run(const std::string& script) const {
  return Shell(project_, "marchkit=" + root_ + "; PATH=$marchkit/tools:$PATH\n" + script);
}

void Checkout::Write(const std::string& path, const std::string& content) const {
  WriteFile(project_ + "/" + path, content);
}

const Checkout& SharedCheckout() {
  static const Checkout checkout;
  return checkout;
}

}  // namespace marchkit::test
