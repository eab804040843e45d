#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/support/process.h"
#include "toolchain/support/text.h"

namespace marchkit::test {
namespace {

using Words = std::vector<std::string>;

TEST(ReleaseGpus, AreInTheManifest) {
  const auto manifest = nlohmann::json::parse(ReadFile(Path("manifest")));
  EXPECT_EQ(manifest["builds"][0]["audit"].at("gpus"), Words({"sm_90", "sm_120", "gfx942"}));
}

// A release that fails cannot be built for a test, so this gives its action a plan of one file for
// each build.
Result Certify(const Words& files, const Words& gpus, const Words& allow = {}) {
  std::string plan = "label //:r\nname r\nabi manylinux_2_34\nmacros macros\n";
  for (const std::string& gpu : gpus) plan += Cat("gpu ", gpu, "\n");
  for (const std::string& pattern : allow) plan += Cat("allow ", pattern, "\n");
  const std::string folder = ScratchFolder();
  for (const std::string& file : files) {
    WriteFile(folder + "/" + file, ReadFile(Path(file)));
    plan += Cat("build x86-64\naudit_cpu x86-64\nprogram ", file, "\n");
  }
  WriteFile(folder + "/plan", plan);
  return Shell(folder,
               "printf '#define %s 1\\n' LINUX_VERSION_CODE __clang_{major,minor,patchlevel}__ "
               "__GLIBC{,_MINOR}__ _GLIBCXX_RELEASE > macros\n" +
                   Path("engine") + " certify plan manifest; cat manifest");
}

TEST(ReleaseGpus, StopAReleaseThatLacksOne) {
  const Result result = Certify({"both"}, {"sm_75"});
  EXPECT_THAT(result, Exits(1, "FAIL --gpu=sm_75: no code in 1 of 1 module"));
  EXPECT_THAT(result, Exits(1, "add it to --@marchkit//toolchain:gpus"));
  EXPECT_THAT(Certify({"both"}, {"sm_75"}, {"Scale"}), Exits(0, "\"sm_75\""));
  EXPECT_THAT(Certify({"both"}, {"sm_76"}), Exits(1, "there is no GPU 'sm_76'"));
}

TEST(ReleaseGpus, NeedGpuCodeInSomeBuild) {
  EXPECT_THAT(Certify({"plain"}, {"sm_90"}), Exits(1, "//:r names `gpus`, but holds no GPU code"));
  EXPECT_THAT(Certify({"plain", "both"}, {"sm_90"}), Exits(0, "\"sm_90\""));
}

}  // namespace
}  // namespace marchkit::test
