#include <csignal>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"
#include "tests/tools/release/unpack.h"
#include "toolchain/runtime/cpu_models.h"

namespace marchkit::test {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;

class Launcher : public testing::Test {
 protected:
  Result RunOn(const std::string& option, const std::string& cap = "") const {
    return Execute({"env", "MARCHKIT_CPU=" + cap, Path("emulate"), option, probe_});
  }

  const std::string release_ = Unpack(Path("bundle"));
  const std::string probe_ = release_ + "/bin/probe";
};

TEST_F(Launcher, ChoosesTheBestBuildThatTheCpuRuns) {
  EXPECT_THAT(RunOn("--cpu=westmere"), Exits(0, "hello from nehalem"));
  EXPECT_THAT(RunOn("--cpu=ivybridge"), Exits(0, "hello from sandybridge"));
  EXPECT_THAT(RunOn("--cpu=znver1"), Exits(0, "hello from haswell"));
  EXPECT_THAT(RunOn("--qemu-cpu=Haswell,-bmi1"), Exits(0, "hello from sandybridge"));
  EXPECT_THAT(RunOn("--qemu-cpu=Haswell,-xsave"), Exits(0, "hello from nehalem"));
}

TEST_F(Launcher, RefusesAsTheGuardDoes) {
  const Result result = RunOn("--cpu=core2");
  EXPECT_EQ(result.status, 126);
  EXPECT_EQ(result.out, "");
  EXPECT_THAT(
      result.err,
      testing::StartsWith(probe_ + " cannot run on this CPU.\n"
                                   "  Built for: nehalem, sandybridge, haswell, skylake-avx512\n"));
  const std::string guard = Execute({Path("emulate"), "--cpu=core2", probe_ + ".nehalem"}).err;
  EXPECT_THAT(guard, testing::HasSubstr("Missing:   SSE4.1 SSE4.2 POPCNT\n"));
  EXPECT_THAT(result.err, EndsWith(guard.substr(guard.find("  This CPU:"))));
}

TEST_F(Launcher, ObeysTheCap) {
  EXPECT_THAT(RunOn("--cpu=haswell", " Ivy_Bridge\r\n"), Exits(0, "from sandybridge"));
  EXPECT_THAT(RunOn("--cpu=haswell", "x86-64-v3"), Exits(0, "from haswell"));
  EXPECT_THAT(RunOn("--cpu=nehalem", "haswell"), Exits(0, "from nehalem"));
  EXPECT_THAT(RunOn("--cpu=haswell", "x86-64"), Exits(126, "MARCHKIT_CPU rules out every build"));
  EXPECT_THAT(RunOn("--cpu=haswell", "haswel"),
              AllOf(Exits(0, "from haswell"), Exits(0, "names no CPU")));
}

TEST_F(Launcher, NeverStartsABuildAboveAnyCap) {
  for (const marchkit_cpu_model& cap : marchkit_cpu_models) {
    const Result result = Execute({"env", std::string("MARCHKIT_CPU=") + cap.name, probe_});
    const bool has_one = (cap.features & MARCHKIT_FEATURE(SSE4_2)) != 0;
    ASSERT_EQ(result.status, has_one ? 0 : 126) << cap.name;
    if (!has_one) continue;
    const marchkit_features needed = marchkit_cpu_find(Split(result.out)[2].c_str())->features;
    EXPECT_EQ(needed & MARCHKIT_EMITTED_FEATURES & ~cap.features, 0u) << cap.name;
  }
}

TEST_F(Launcher, KeepsArgumentsEnvironmentAndStatus) {
  std::mt19937 random(6);
  const auto bytes = [&] {
    std::string text(random() % 20, ' ');
    for (char& c : text) c = static_cast<char>(1 + random() % 255);
    return text;
  };
  for (int count = 0; count < 30; ++count) {
    const std::string variable = "A=" + bytes();
    std::vector<std::string> command = {"env", "-i", variable, probe_};
    std::string expected = "\n[" + probe_ + "]";
    for (int i = 0; i < count; ++i) expected += "[" + command.emplace_back(bytes()) + "]";
    const Result result = Execute(command);
    EXPECT_EQ(result.status, count);
    EXPECT_THAT(result.out, EndsWith(expected + "{" + variable + "}"));
  }
  EXPECT_EQ(Execute({probe_, "die"}).status, 128 + SIGUSR1);
}

TEST_F(Launcher, FindsItsBuildsHoweverItIsStarted) {
  for (const char* script : {
           "cd bin; ./probe",
           "PATH=$PWD/bin; cd /; probe",
           "exec -a something-else bin/probe",
           "mkdir -p ../a; ln -s '../my release/bin/probe' ../a/one; ln -s a/one ../two; ../two",
           "ln -s \"$PWD/bin\" ../folder; ../folder/probe",
           "ln bin/probe bin/hard; bin/hard",
           "echo '#!bin/probe' > script; chmod +x script; ./script || test $? = 1",
           "/lib64/ld-linux-x86-64.so.2 bin/probe",
       }) {
    EXPECT_THAT(Shell(release_, script), Exits(0, "hello from ")) << script;
  }
}

TEST_F(Launcher, NamesABuildThatIsMissing) {
  EXPECT_THAT(Shell(release_, "cp bin/probe $'\\e[2J'; MARCHKIT_CPU=nehalem ./$'\\e[2J'"),
              AllOf(Exits(126, "./?[2J cannot start /"),
                    Exits(126, "my release/probe.nehalem: No such file")));
}

TEST_F(Launcher, IsSmall) { EXPECT_LT(std::filesystem::file_size(probe_), 20'000u); }

TEST(BareRoot, RunsAReleaseWithNothingButGlibcAndAnOldKernel) {
  const BareRoot root(Path("bundle"));
  if (!root.available()) GTEST_SKIP() << "this machine allows no user namespace";
  EXPECT_THAT(root.Run({"/lib64/libc.so.6"}),
              Exits(0, "version 2." + std::to_string(__GLIBC_MINOR__)));
  EXPECT_EQ(root.Run({"/bin/sh"}).status, 127);
  EXPECT_THAT(root.Run({"/bundle/bin/alone"}), Exits(0, "hello from "));
  root.AddProc();
  EXPECT_THAT(root.Run({"/bundle/bin/probe"}), Exits(0, "hello from "));
  EXPECT_EQ(root.Run({"/bundle/bin/probe", "memfd"}).status, 128 + SIGSYS);
}

}  // namespace
}  // namespace marchkit::test
