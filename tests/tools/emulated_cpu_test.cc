// Runs `marchkit cpu` through //tools/emulate, so that each checks the other.

#include <csignal>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/support/process.h"
#include "toolchain/runtime/cpu_models.h"
#include "toolchain/support/feature_names.h"
#include "tools/emulate/qemu_cpu.h"

namespace marchkit::test {
namespace {

using Names = std::vector<std::string>;

nlohmann::json Cpu(const std::string& option) {
  return nlohmann::json::parse(
      Output({Path("emulate"), option, Path("marchkit"), "cpu", "--json"}));
}

TEST(Emulated, HasExactlyTheTablesFeatures) {
  int emulated = 0;
  for (const marchkit_cpu_model& model : marchkit_cpu_models) {
    if (!NotEmulated(FeatureWords(model.features)).empty()) continue;
    const nlohmann::json cpu = Cpu(std::string("--cpu=") + model.name);
    EXPECT_EQ(Names(cpu["features"]), FeatureNames(model.features)) << model.name;
    EXPECT_EQ(marchkit_cpu_find(std::string(cpu["config"]).c_str())->features, model.features);
    ++emulated;
  }
  EXPECT_EQ(emulated, 18);
}

TEST(Emulated, GetsItsOwnConfig) {
  EXPECT_EQ(Cpu("--qemu-cpu=qemu64,-pni,-cx16,-lahf-lm")["config"], "x86-64");
  EXPECT_EQ(Cpu("--qemu-cpu=Nehalem")["config"], "nehalem");
  EXPECT_EQ(Cpu("--qemu-cpu=SandyBridge")["config"], "sandybridge");
  EXPECT_EQ(Cpu("--qemu-cpu=IvyBridge")["config"], "ivybridge");
  EXPECT_EQ(Cpu("--qemu-cpu=Haswell")["config"], "haswell");
}

TEST(Emulated, ShowsWhatTheOsHasSwitchedOff) {
  const nlohmann::json cpu = Cpu("--qemu-cpu=Haswell,-xsave");
  EXPECT_EQ(Names(cpu["disabled_by_os"]), (Names{"avx", "f16c", "fma", "avx2"}));
  EXPECT_EQ(cpu["config"], "silvermont");
  EXPECT_THAT(Execute({Path("emulate"), "--qemu-cpu=Haswell,-xsave", Path("marchkit"), "cpu"}),
              Exits(0, "Switched off by the OS or hypervisor: avx f16c fma avx2"));
}

TEST(Emulate, FaultsOnAnInstructionThatTheCpuLacks) {
  EXPECT_EQ(Execute({Path("emulate"), "--cpu=nehalem", Path("wide")}).status, 128 + SIGILL);
}

TEST(Emulate, KeepsArgumentsAndTheExitStatus) {
  EXPECT_THAT(Execute({Path("emulate"), Path("marchkit"), "a  b*"}), Exits(2, "'a  b*'"));
}

TEST(Emulate, RunsScriptsOnTheHost) {
  const std::string folder = ScratchFolder();
  Shell(folder, "printf '#!/bin/sh\\necho \"$1\"' > script; chmod +x script");
  EXPECT_EQ(Output({Path("emulate"), folder + "/script", "a  b"}), "a  b\n");
}

TEST(Emulate, ExplainsWhatItCannotDo) {
  EXPECT_THAT(Execute({Path("emulate"), "--cpu=haswel", Path("wide")}), Exits(125, "haswell"));
  EXPECT_THAT(Execute({Path("emulate"), "missing"}), Exits(125, "cannot open missing"));
  // No CPU has both XOP and AVX-512.
  const char* impossible = __builtin_cpu_supports("xop") ? "--cpu=znver4" : "--cpu=bdver1";
  EXPECT_THAT(Execute({Path("emulate"), impossible, Path("wide")}),
              Exits(125, "and this machine lacks"));
}

}  // namespace
}  // namespace marchkit::test
