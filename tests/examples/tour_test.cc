// Catches on Bazel 7 what would fail in a project on later versions. combinations_test runs
// examples/tour, which this only analyses.

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/examples/project.h"

namespace marchkit::test {
namespace {

TEST(Tour, PassesAnalysisWithTheFlagsThatLaterBazelsTurnOn) {
  EXPECT_THAT(Project("tour").Run(R"sh(bazel build --nobuild --config=bzlmod \
  --incompatible_config_setting_private_default_visibility --incompatible_disable_native_repo_rules \
  --incompatible_disable_starlark_host_transitions --incompatible_disallow_empty_glob \
  --incompatible_disallow_struct_provider_syntax --incompatible_disable_target_provider_fields \
  --incompatible_no_implicit_file_export \
  --@marchkit//toolchain:gpus=sm_90,gfx942 :all :fuzzer :ranks @marchkit//:dist \
  @marchkit//core/{gpu,nccl,mpi:mpiexec} @marchkit//python:ml_wheel @marchkit//toolchain:export \
  @marchkit//tools/{compile_commands,coverage,emulate})sh"),
              Exits(0, "Build completed successfully"));
}

TEST(CompileCommands, AskForNoPlatformInInfoAndStopIfItFails) {
  const Project& project = WorkspaceProject();
  // Its `info` fails, as Bazel 8's does when it is left with a module's platform.
  project.Write("failing_info", R"sh(#!/bin/sh
[ "$1" != info ] || { echo "refused: $*" >&2; exit 7; }
exec bazel "$@"
)sh");
  EXPECT_THAT(project.Run(R"(chmod +x failing_info
BAZEL=$PWD/failing_info bazel run @marchkit//tools/compile_commands -- :hello)"),
              Exits(7, " --platforms= execution_root"));
}

TEST(Tour, UsesEveryPublicRule) {
  EXPECT_THAT(WorkspaceProject().Run(R"sh(cd $marchkit
for rule in $(sed -n 's/ = _.*//p' defs.bzl); do grep -x "$rule(" examples/tour/BUILD.bazel; done)sh"),
              Exits(0, "cc_release("));
}

}  // namespace
}  // namespace marchkit::test
