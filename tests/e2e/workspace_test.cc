// Does what users do at the command line, in a copy of this checkout.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/e2e/user_package.h"
#include "tests/support/checkout.h"

namespace marchkit::test {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class Workspace : public testing::Test {
 protected:
  static void SetUpTestSuite() { WriteUserPackage(SharedCheckout()); }

  static Result Run(const std::string& script) { return SharedCheckout().Run(script); }

  // Returns the settings that match and the -m flags.
  static std::string Facts(const std::string& variable, const std::string& options = "") {
    const Result result = Run("MARCHKIT_BUILD_ARCH_FLAGS=" + variable + " tools/bazel build " +
                              options + " //tests/toolchain/cpu:facts" +
                              " && echo '' $(cat bazel-bin/tests/toolchain/cpu/facts.txt) ''");
    return result.status == 0 ? result.out : "failed: " + result.err;
  }
};

TEST_F(Workspace, RunsThePinnedBazel) {
  EXPECT_THAT(Run("tools/bazel --version | grep -F \"bazel $(cat .bazelversion)\""), Exits(0, ""));
}

TEST_F(Workspace, PassesArgumentsOnIntact) {
  EXPECT_EQ(Run("cd own; ../tools/bazel run :echo -- 'a  b' '' '*' --version").out,
            "[a  b][][*][--version]");
}

TEST_F(Workspace, StepsAsideUnderBazelisk) {
  EXPECT_EQ(Run("BAZEL_REAL=printf tools/bazel '[%s]' 'a b'").out, "[a b]");
}

TEST_F(Workspace, TakesNothingFromTheHost) {
  const Result result = Run(R"(
mkdir -p poison && echo '#error from the host' > poison/stddef.h
export CC=/bin/false CXX=/bin/false CPATH=$PWD/poison CPLUS_INCLUDE_PATH=$PWD/poison
tools/bazel build --disk_cache= //own:hello > build.log 2>&1 || cat build.log
bazel-bin/own/hello)");
  ASSERT_EQ(result.out, "own/hello.cc redacted 202002\n") << result;

  const auto headers = Split(Run("cat bazel-bin/own/_objs/hello/*.d").out, " \\\n");
  EXPECT_THAT(headers, testing::Contains(testing::EndsWith("include/stddef.h")));
  EXPECT_THAT(headers, Each(Not(StartsWith("/"))));

  // --trace has printed every file that the linker opened.
  const auto linked = Split(Run(R"(grep -E '^[^ ]+\.(so|a|o)' build.log)").out);
  EXPECT_THAT(linked, testing::Contains(testing::EndsWith("lib64/libpthread.so.0")));
  EXPECT_THAT(linked, Each(testing::AnyOf(StartsWith("external/marchkit_sysroot_x86_64-2.17/"),
                                          StartsWith("bazel-out/"))));
}

TEST_F(Workspace, LeavesUsersWarningsAlone) {
  EXPECT_THAT(Run("tools/bazel build --copt=-Wall //own:hello"),
              Exits(0, "warning: unused variable"));
  EXPECT_THAT(Run("tools/bazel build --features=marchkit_strict_warnings //own:hello"),
              Exits(1, "error: unused variable"));
}

TEST_F(Workspace, TakesItsCpuFromTheVariable) {
  const std::string facts = Facts("'-march=sandybridge -mtune=broadwell'");
  EXPECT_THAT(facts, HasSubstr(" sandybridge "));
  EXPECT_THAT(facts, HasSubstr(" -march=sandybridge -mtune=broadwell "));
  EXPECT_EQ(Facts(R"($'  -march=Sandy_Bridge\t-mtune=BROADWELL\r\n')"), facts);
  EXPECT_THAT(Facts("' '"), HasSubstr(" -march=x86-64 "));
}

TEST_F(Workspace, FollowsTheFeaturesThatFlagsReallyEnable) {
  const std::string facts = Facts("'-march=haswell -mno-avx2 -maes'");
  EXPECT_THAT(facts, HasSubstr(" has_aes "));
  EXPECT_THAT(facts, HasSubstr(" line=at_least_ivybridge "));
  EXPECT_THAT(facts, Not(testing::ContainsRegex("has_avx2| haswell")));
  EXPECT_THAT(Facts("-mavx2"), HasSubstr(" has_sse4.2 "));
  EXPECT_THAT(Facts("'-march=native -mtune=native'"),
              testing::AllOf(HasSubstr("-mtune="), Not(HasSubstr("native"))));
}

TEST_F(Workspace, TakesACpuOfArmFromTheVariable) {
  EXPECT_THAT(Facts("-mcpu=Neoverse_N1"), HasSubstr(" -mcpu=neoverse-n1 "));
  EXPECT_THAT(Facts("-mcpu=cortex-a76"), HasSubstr(" arm=at_least_neoverse-n1 -mcpu=cortex-a76 "));
}

TEST_F(Workspace, PrefersACpuOnTheCommandLine) {
  EXPECT_THAT(Facts("nonsense", "--config=Haswell"), HasSubstr(" -march=haswell "));
}

TEST_F(Workspace, NamesTheVariableWhenItsFlagsAreBad) {
  for (const std::string flags : {"-march=haswel", "-mnonsense", "-m32", "-O3", "'-m$(id)\\\"'"}) {
    EXPECT_THAT(Facts(flags), HasSubstr("\nMARCHKIT_BUILD_ARCH_FLAGS=\"")) << flags;
  }
}

TEST_F(Workspace, RefusesAMultiCpuLibraryThatCannotBeSafe) {
  const auto build = [](const std::string& source, const std::string& attributes) {
    return Run("mkdir -p multi; cat > multi/a.cc <<'END'\n" + source + R"(
END
cat > multi/BUILD <<'END'
load("//:defs.bzl", "cc_multi_cpu_library")
cc_multi_cpu_library(name = "multi", srcs = ["a.cc"], )" +
               attributes + ")\nEND\ntools/bazel build //multi");
  };
  const std::string usual = "functions = ['f'], cpus = ['haswell']";
  const std::string f = "extern \"C\" int f()";
  EXPECT_THAT(build(f + " { return 1; }", usual), Exits(0, "libmulti"));
  EXPECT_THAT(build("int f() { return 1; }", usual),
              Exits(1, "`f` is in `functions`, but no source"));
  EXPECT_THAT(build("", "functions = ['f'], cpus = ['haswel']"),
              Exits(1, "\"haswel\" in `cpus` names no CPU"));
  EXPECT_THAT(build(f + " { return 1; }", "functions = ['f'], cpus = ['haswell', 'nehalem']"),
              Exits(0, "haswell in `cpus` is never chosen, because nehalem comes after it"));
  EXPECT_THAT(build("", "functions = ['a::f'], cpus = ['k8']"), Exits(1, "is not a C name"));
  EXPECT_THAT(build(f + " { return 1; }", usual + ", copts = ['-mpopcnt']"),
              Exits(1, "`copts` turn on popcnt for x86-64"));
  EXPECT_THAT(build("#ifdef __AVX__\ninline int a[8];\n#else\ninline int a[4];\n#endif\n" + f +
                        " { return ++a[3]; }",
                    usual),
              Exits(1, "`a` has to be one variable in the program, but its size"));
  EXPECT_THAT(
      build("static int n; int g() { return ++n; } inline auto* p = g;" + f + " { return p(); }",
            usual),
      Exits(1, "it leads to `n`"));
  EXPECT_THAT(
      build("extern \"C\" [[gnu::target_clones(\"avx2\", \"default\")]] int f() { return 1; }",
            usual),
      Exits(1, "is an IFUNC"));
}

TEST_F(Workspace, LetsUsersDeleteTheDownloadCache) {
  // A marker lists the files that Bazel expects to find again.
  EXPECT_THAT(Run(R"sh(tools/bazel build //own:echo
cat "$(tools/bazel info output_base)"/external/@marchkit_*.marker)sh")
                  .out,
              testing::AllOf(HasSubstr("llvm21.lock"), Not(HasSubstr("/marchkit/conda/"))));
}

}  // namespace
}  // namespace marchkit::test
