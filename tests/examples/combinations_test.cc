// Combinations that download or rebuild too much for every run.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/examples/project.h"

namespace marchkit::test {
namespace {

constexpr char kLlvm22[] = "\"@marchkit//third_party:conda/llvm22.lock\"";

TEST(Bzlmod, PassesAllItsTests) {
  EXPECT_THAT(Project("bzlmod").Run("bazel test //..."), Exits(0, "2 tests"));
}

TEST(Tour, PassesWithEitherSetUp) {
  for (const std::string setup : {"bzlmod", "workspace"}) {
    EXPECT_THAT(Project("tour").Run("./check.sh " + setup), Exits(0, "products: done"));
  }
}

TEST(Docs, ShowAShortProjectThatWorksFromARegistry) {
  const Project project("bzlmod");
  EXPECT_THAT(project.Run(std::string("(cd $marchkit; ") + kCommitAll + R"sh()
mkdir new; cp .bazelrc new; cp $marchkit/examples/hello/hello.cc new; cd new
$marchkit/tools/dev/local_registry.sh $PWD/../registry >> .bazelrc
awk '/^# (MODULE|BUILD).bazel of a new project$/ { file = $2; next } /^```/ { file = "" }
  file && NF { print > file }' $marchkit/docs/bazel.md
test $(cat MODULE.bazel BUILD.bazel | wc -l) -le 10
trap 'bazel shutdown' EXIT
bazel test :all)sh"),
              Exits(0, "PASSED"));
}

TEST(Llvm22, IsChosenInModuleBazel) {
  const Project project("bzlmod");
  EXPECT_THAT(project.Run(R"(echo 'use_extension("@marchkit//:extensions.bzl", "marchkit"))"
                          ".llvm(lock = " +
                          std::string(kLlvm22) + ")' >> MODULE.bazel; bazel run :hello"),
              Exits(0, "Clang 22"));
  EXPECT_THAT(project.Run("bazel test :cosine_test --features=asan"), Exits(0, "PASSED"));
}

TEST(Llvm22, PassesTheToolchainsTests) {
  const Checkout checkout;
  EXPECT_THAT(checkout.Run("sed -i 's|^marchkit_repositories(|&llvm_lock = " +
                           std::string(kLlvm22) + R"(, |' WORKSPACE
bazel test //tests/core:core_test //tests/toolchain/{daily:daily,plugin:plugin,arm:arm,multi_cpu:dispatch}_test)"),
              Exits(0, "5 tests"));
}

TEST(Arm, PassesItsReleasesAudit) {
  EXPECT_THAT(Checkout().Run("bazel test --config=armv8-a //:dist_portability_test "
                             "//python:wheel_portability_test"),
              Exits(0, "2 tests"));
}

TEST(Core, PassesAllItsCasesUnderOtherConfigs) {
  const Checkout checkout;
  for (const std::string options :
       {"--config=haswell", "--config=armv8-a", "--config=neoverse-v1 --//toolchain:glibc=2.34"}) {
    EXPECT_THAT(
        checkout.Run("bazel test --config=emulate --test_timeout=900 //tests/core:core_test " +
                     options),
        Exits(0, "PASSED"));
  }
}

}  // namespace
}  // namespace marchkit::test
