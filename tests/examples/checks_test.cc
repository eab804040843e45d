// The features and tools that find fault with a user's code.

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/examples/project.h"

namespace marchkit::test {
namespace {

using ::testing::AllOf;
using ::testing::Not;

class Checks : public InWorkspaceExample {
 protected:
  static void SetUpTestSuite() {
    InWorkspaceExample::SetUpTestSuite();
    project->Write("checks/BUILD", R"(
[cc_library(name = name, srcs = [name + ".c"]) for name in ["one", "two"]]
cc_static_library(name = "once", deps = [":one"])
cc_static_library(name = "twice", deps = [":one", ":two"])
[cc_library(name = name, hdrs = [name + ".h"], features = ["parse_headers"]) for name in ["whole", "partial"]]
cc_library(name = "in_c", hdrs = ["in_c.h"], features = ["parse_headers", "parse_headers_as_c"])
cc_library(name = "warned", srcs = ["warned.cc"], features = ["treat_warnings_as_errors"])
cc_binary(name = "mapped", srcs = ["warned.cc"], features = ["generate_linkmap"])
cc_library(name = "dynamic", srcs = ["one.c"], features = ["supports_dynamic_linker"])
)");
    project->Write("checks/one.c", "int same(void) { return 1; }\n");
    project->Write("checks/two.c", "int same(void) { return 2; }\n");
    project->Write("checks/whole.h", "#include <string>\nextern std::string text;\n");
    project->Write("checks/partial.h", "extern std::string text;\n");
    project->Write("checks/in_c.h", "extern int class;\n");
    project->Write("checks/warned.cc", "#warning look\nint   main( ) {int*p=0; return !p;}\n");
  }
};

TEST_F(Checks, FailTheTargetsAtFaultAndNoOthers) {
  const Result result = project->Run(
      "bazel build -k --experimental_cc_static_library --process_headers_in_dependencies "
      "--remote_download_all --noshow_progress --output_groups=+linkmap //checks:all");
  for (const char* error : {"duplicate symbol: same", "partial.h:1:8: error", "error: look",
                            "supports_dynamic_linker needs --@marchkit//toolchain:cxx_runtime"}) {
    EXPECT_THAT(result, Exits(1, error));
  }
  for (const char* name : {"//checks:once failed", "whole.h", "in_c.h"}) {
    EXPECT_THAT(result, Not(Exits(1, name)));
  }
  EXPECT_THAT(project->Run("ls bazel-bin/checks/once_validation_output.txt bazel-bin/checks/_objs/"
                           "{whole,in_c}/*.processed; grep -w main bazel-bin/checks/mapped.map"),
              Exits(0, "main"));
}

TEST_F(Checks, ClangFormatAndClangTidyRunInTheUsersFolder) {
  EXPECT_THAT(project->Run("cd checks; bazel run @marchkit//toolchain:clang-format -- warned.cc"),
              Exits(0, "int main() {"));
  EXPECT_THAT(project->Run(R"(bazel run @marchkit//tools/compile_commands -- //checks:mapped
bazel run @marchkit//toolchain:clang-tidy -- --version
bazel run @marchkit//toolchain:clang-tidy -- --config='Checks: modernize-use-nullptr' checks/warned.cc)"),
              AllOf(Exits(0, "LLVM version 21"), Exits(0, "warning: use nullptr")));
}

}  // namespace
}  // namespace marchkit::test
