// The daily work that takes a Bazel command of its own: coverage, profiles, layering, editors.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/examples/project.h"

namespace marchkit::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr char kCpu[] = " --platforms=@marchkit//toolchain/platforms:nocona ";

class Daily : public InWorkspaceExample {
 protected:
  static void SetUpTestSuite() {
    InWorkspaceExample::SetUpTestSuite();
    project->Write("app/BUILD", R"(
load("@marchkit//:defs.bzl", "cc_multi_cpu_library")
genrule(name = "limit", outs = ["limit.h"], cmd = "echo '#define LIMIT 0' > $@")
cc_library(name = "base", hdrs = ["limit.h"])
cc_multi_cpu_library(name = "sign", srcs = ["sign.cc"], hdrs = ["sign.h"], deps = [":base"],
                     cpus = ["haswell"], functions = ["Sign"])
cc_test(name = "app", srcs = ["app.cc"], deps = [":sign"])
cc_library(name = "kernels", srcs = ["kernels.cc"], deps = ["@marchkit//core"])
cc_library(name = "skips", srcs = ["skips.cc"], deps = [":sign"])
)");
    project->Write("app/sign.h", R"(extern "C" int Sign(int x);
[[gnu::noinline]] inline int Twice(int x) {
  return 2 * x;
})");
    project->Write("app/sign.cc", R"(#include "app/sign.h"
#include "app/limit.h"
int Sign(int x) {
  if (Twice(x) < LIMIT) {
    return -1;
  }
  return 1;
})");
    project->Write("app/app.cc", R"(#include <vector>
#include "app/sign.h"
extern "C" [[gnu::noinline]] int Rare() { return Sign(-1); }
int main(int argc, char**) {
  int sum = 0;
  for (int i = 0; i < 1000; ++i) sum += Sign(Twice(argc));
  return sum == 1000 ? 0 : Rare();
})");
    project->Write("app/kernels.cc", R"(#include "core/denormals/scoped_flush_denormal.h"
#include "core/marchkit.h"
#include "marchkit.hpp"
)");
    project->Write("app/skips.cc", "#include \"app/limit.h\"\n");
  }
};

TEST_F(Daily, CoverageHasHitAndMissedLines) {
  const Result result =
      project->Run(std::string("bazel coverage //app") + kCpu +
                   "$(sed -n 's|//tools|@marchkit&|g; s/^coverage //p' " +
                   "$marchkit/.bazelrc) >&2\n" + "cat bazel-out/_coverage/_coverage_report.dat");
  ASSERT_THAT(result, Exits(0, "SF:app/sign.cc\n"));
  EXPECT_THAT(result.out, HasSubstr("DA:4,1000\nDA:5,0\nDA:6,0\nDA:7,1000\n"));
  EXPECT_THAT(result.out, HasSubstr("BRDA:4,0,0,0\nBRDA:4,0,1,1000\n"));
  EXPECT_THAT(result.out, ContainsRegex("SF:app/sign.h\n[^S]*DA:3,2000\n"));
  EXPECT_THAT(result.out, Not(ContainsRegex("SF:(external|app/app.cc)")));
}

TEST_F(Daily, AProfileMovesColdCodeAway) {
  const std::string cold =
      "bazel build //app --linkopt=-Wl,--print-map" + std::string(kCpu) + "$options 2>&1";
  EXPECT_THAT(project->Run(cold).out, HasSubstr("(.text.Rare)"));
  const Result result =
      project->Run("bazel run //app --fdo_instrument=$PWD/raw" + std::string(kCpu) + R"(
bazel run @marchkit//toolchain:llvm-profdata -- merge -o $PWD/app/app.profdata $PWD/raw
echo 'exports_files(["app.profdata"])' >> app/BUILD
options=--fdo_optimize=//app:app.profdata
)" + cold + " && bazel-bin/app/app");
  EXPECT_THAT(result, Exits(0, ".text.unlikely.Rare"));
  EXPECT_THAT(result.out, Not(HasSubstr("warning:")));
}

TEST_F(Daily, LayeringCheckWantsDirectDependencies) {
  EXPECT_THAT(project->Run("bazel build //app:skips"), Exits(0, ""));
  EXPECT_THAT(project->Run("bazel build --features=layering_check //app //app:kernels"),
              Exits(0, ""));
  EXPECT_THAT(project->Run("bazel build --features=layering_check //app:skips"),
              Exits(1, "does not depend on a module exporting 'app/limit.h'"));
}

TEST_F(Daily, GdbFindsSources) {
  if (project->Run("command -v gdb").status != 0) GTEST_SKIP() << "this machine has no gdb";
  EXPECT_THAT(project->Run("bazel build -c dbg --fission=yes //app //app:app.dwp\n"
                           "gdb -nx -batch -ex 'list Rare' -ex 'list sign.cc:4' bazel-bin/app/app"),
              testing::AllOf(Exits(0, "return Sign(-1)"), Exits(0, "Twice(x) < LIMIT")));
}

TEST_F(Daily, ClangdUnderstandsTheSources) {
  EXPECT_THAT(project->Run(R"sh(
bazel run @marchkit//tools/compile_commands -- --config=haswell //app/...
grep -F -e -march=haswell compile_commands.json
bazel build :hello
clangd=$($marchkit/third_party/conda/install.sh $marchkit/third_party/conda/lint.lock)/bin/clangd
# This package of clangd comes without Clang's own headers.
headers=$(echo "$(bazel info output_base)"/external/marchkit_llvm/lib/clang/*)
for file in sign.cc app.cc; do $clangd --check=app/$file --tweaks= --resource-dir="$headers"; done)sh"),
              Exits(0, "All checks completed, 0 errors"));
}

}  // namespace
}  // namespace marchkit::test
