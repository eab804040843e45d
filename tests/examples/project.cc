#include "tests/examples/project.h"

#include "gmock/gmock.h"

namespace marchkit::test {

Project::Project(const std::string& example) : Checkout("examples/" + example) {
  // These only save time, and end a server that is left behind.
  EXPECT_THAT(Run(R"(cat >> .bazelrc <<'END'
common --disk_cache=~/.cache/marchkit/disk --incompatible_strict_action_env -c opt
common --host_per_file_copt=marchkit[~+]?/tool.*@-O0
test --test_output=errors
startup --max_idle_secs=120
END)"),
              Exits(0, ""));
  if (example == "bzlmod") {
    EXPECT_THAT(
        Run("$marchkit/third_party/offline_modules.sh " + ScratchFolder() + "/modules >> .bazelrc"),
        Exits(0, ""));
  }
}

}  // namespace marchkit::test
