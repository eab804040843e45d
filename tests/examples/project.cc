#include "tests/examples/project.h"

#include "gmock/gmock.h"

namespace marchkit::test {

std::string TimeSavingOptions() {
  return kStartupOptions + std::string(R"(
common --disk_cache=~/.cache/marchkit/disk --incompatible_strict_action_env -c opt
common --host_per_file_copt=marchkit[~+]?/tool.*@-O0
test --test_output=errors
)");
}

const SharedProject& WorkspaceProject() {
  static const SharedProject project("workspace");
  return project;
}

const SharedProject& BzlmodProject() {
  static const SharedProject project("bzlmod");
  return project;
}

Project::Project(const std::string& example) : Checkout("examples/" + example) {
  Write(".bazelrc", Run("cat .bazelrc").out + TimeSavingOptions());
  if (example != "workspace") {
    EXPECT_THAT(
        Run("$marchkit/third_party/offline_modules.sh " + ScratchFolder() + "/modules >> .bazelrc"),
        Exits(0, ""));
  }
}

std::string Project::Fetched() const {
  return Run(R"sh(cd "$(bazel info output_base)/external"
echo $(ls -d */ | sed 's/.*[~+]\(.\+\)\//\1/; s/\///' | grep -E 'marchkit_|abseil|google|json|zy'))sh")
      .out;
}

SharedProject::SharedProject(const std::string& example) : Project(example) {
  EXPECT_THAT(Run("bazel build :hello"), Exits(0, ""));
  fetched_for_hello = Fetched();
}

}  // namespace marchkit::test
