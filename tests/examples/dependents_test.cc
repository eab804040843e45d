// Uses marchkit from other projects.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/examples/project.h"

namespace marchkit::test {
namespace {

TEST(APlainProgram, FetchesOnlyTheToolchain) {
  for (const SharedProject* project : {&WorkspaceProject(), &BzlmodProject()}) {
    // The first is written, not downloaded.
    EXPECT_EQ(project->fetched_for_hello,
              "marchkit_choices marchkit_llvm marchkit_sysroot_x86_64-2.17\n");
  }
}

TEST(Workspace, UsesTheToolchainTheSettingsTheRulesAndCore) {
  const Project& project = WorkspaceProject();
  EXPECT_THAT(project.Run("bazel run :hello"), Exits(0, "Clang 21 for 128-bit"));
  EXPECT_THAT(project.Run("bazel run --config=haswell --run_under=@marchkit//tools/emulate :hello"),
              Exits(0, "256-bit"));
  EXPECT_THAT(project.Run("MARCHKIT_CPU=x86-64 bazel run :brighten"),
              Exits(0, "128 white pixels, from the x86-64 kernels"));
  EXPECT_THAT(project.Run("bazel test :all"), Exits(0, "PASSED"));
}

TEST(Bzlmod, UsesTheToolchainTheSettingsTheRulesAndCore) {
  const Project& project = BzlmodProject();
  EXPECT_THAT(project.Run("bazel run :hello"), Exits(0, "Clang 21 for any CPU"));
  EXPECT_THAT(project.Run("bazel run --config=haswell --run_under=@marchkit//tools/emulate :hello"),
              Exits(0, "for Haswell"));
  // combinations_test also builds the auditor, and its libraries, for portability_test.
  EXPECT_THAT(project.Run("bazel build --nobuild :all && bazel test :cosine_test"),
              Exits(0, "PASSED"));
}

class Refusals : public InWorkspaceExample {
 protected:
  static Result Library(const std::string& source, const std::string& attributes,
                        const std::string& options = "") {
    project->Write("lib/a.cc", source);
    project->Write("lib/BUILD", R"(
load("@marchkit//:defs.bzl", "cc_portable_shared_library")
cc_library(name = "a", srcs = ["a.cc"])
cc_portable_shared_library(name = "lib", deps = [":a"], )" +
                                    attributes + ")\n");
    return project->Run("bazel build //lib " + options);
  }
};

TEST_F(Refusals, NameAFunctionThatGlibcLacks) {
  const std::string source = R"(extern "C" long getrandom(void*, unsigned long, unsigned);
extern "C" long f(void* p) { return getrandom(p, 1, 0); })";
  EXPECT_THAT(Library(source, "exports = ['f']"),
              Exits(1, "undefined symbol `getrandom`: neither `deps` nor glibc 2.17"));
  EXPECT_THAT(Library(source, "exports = ['f'], undefined = ['getrandom']"), Exits(0, "liblib.so"));
  EXPECT_THAT(Library(source, "exports = ['f']", "--@marchkit//toolchain:glibc=' 2_28'"),
              Exits(0, "liblib.so"));
}

TEST_F(Refusals, NameAPatternThatExportsNothing) {
  const std::string source = R"([[gnu::visibility("hidden")]] void f() {} void g() {})";
  EXPECT_THAT(Library(source, "exports = ['g', 'f']"),
              Exits(1, "`f` in `exports` matches nothing"));
  EXPECT_THAT(Library(source, "exports = ['g\\nundefined *']"), Exits(1, "is not one pattern"));
  EXPECT_THAT(Library(source, "exports = ['g'], cxx_runtime = 'own'"), Exits(1, "is neither"));
  EXPECT_THAT(Library(source, "exports = ['g'], cxx_runtime = 'shared'"), Exits(1, "whole build"));
}

TEST_F(Refusals, NameWhatTheSystemsRuntimeCannotDo) {
  const std::string attributes = "exports = ['f'], undefined = ['*'], cxx_runtime = 'system'";
  for (const std::string source :
       {"#include <format>\nauto f(double x) { return std::format(\"{:L}\", x); }",
        "#include <memory_resource>\nauto f() { return std::pmr::get_default_resource(); }",
        "#include <ios>\nint f(void g()) { try { g(); } catch (std::ios::failure&) {} return 0; "
        "}"}) {
    EXPECT_THAT(Library(source, attributes),
                Exits(1, "missing from the oldest systems' libstdc++"));
  }
}

}  // namespace
}  // namespace marchkit::test
