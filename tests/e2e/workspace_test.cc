// Does what users do at the command line, in copies of this checkout.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/checkout.h"

namespace marchkit::test {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr char kBuildFile[] = R"(
cc_binary(name = "hello", srcs = ["hello.cc"], linkopts = ["-lm", "-lpthread", "-Wl,--trace"])
cc_binary(name = "echo", srcs = ["echo.c"])
)";

constexpr char kHello[] = R"(
#include <stddef.h>
#include <iostream>
int main() { int unused; std::cout << __FILE__ " " __DATE__ " " << __cplusplus << "\n"; }
)";

constexpr char kEcho[] = R"x(
#include <stdio.h>
int main(int argc, char** argv) { for (int i = 1; i < argc; ++i) printf("[%s]", argv[i]); }
)x";

// A copy of the checkout, with a user's package in it and no disk cache.
class UsersCheckout : public Checkout {
 public:
  UsersCheckout() {
    Write("user/BUILD.bazel", kBuildFile);
    Write("user/hello.cc", kHello);
    Write("user/echo.c", kEcho);
    Run("echo 'common --disk_cache=' >> user.bazelrc");
  }

  // Returns the settings that match and the -m flags.
  std::string Facts(const std::string& variable, const std::string& options = "") const {
    const Result result = Run("MARCHKIT_BUILD_ARCH_FLAGS=" + variable + " tools/bazel build " +
                              options + " //tests/toolchain/cpu:facts" +
                              " && echo '' $(cat bazel-bin/tests/toolchain/cpu/facts.txt) ''");
    return result.status == 0 ? result.out : "failed: " + result.err;
  }
};

class Workspace : public testing::Test {
 protected:
  static void SetUpTestSuite() { checkout = new UsersCheckout; }
  static void TearDownTestSuite() { delete checkout; }
  static inline const UsersCheckout* checkout;
};

TEST_F(Workspace, RunsThePinnedBazel) {
  EXPECT_THAT(checkout->Run("tools/bazel --version | grep -F \"bazel $(cat .bazelversion)\""),
              Exits(0, ""));
}

TEST_F(Workspace, PassesArgumentsOnIntact) {
  EXPECT_EQ(checkout->Run("cd user; ../tools/bazel run :echo -- 'a  b' '' '*' --version").out,
            "[a  b][][*][--version]");
}

TEST_F(Workspace, StepsAsideUnderBazelisk) {
  EXPECT_EQ(checkout->Run("BAZEL_REAL=printf tools/bazel '[%s]' 'a b'").out, "[a b]");
}

TEST_F(Workspace, TakesNothingFromTheHost) {
  const Result result = checkout->Run(R"(
mkdir -p poison && echo '#error from the host' > poison/stddef.h
export CC=/bin/false CXX=/bin/false CPATH=$PWD/poison CPLUS_INCLUDE_PATH=$PWD/poison
tools/bazel build //user:hello > build.log 2>&1 || cat build.log
bazel-bin/user/hello)");
  ASSERT_EQ(result.out, "user/hello.cc redacted 202002\n") << result;

  const auto headers = Split(checkout->Run("cat bazel-bin/user/_objs/hello/*.d").out, " \\\n");
  EXPECT_THAT(headers, testing::Contains(testing::EndsWith("include/stddef.h")));
  EXPECT_THAT(headers, Each(Not(StartsWith("/"))));

  // --trace has printed every file that the linker opened.
  const auto linked = Split(checkout->Run(R"(grep -E '^[^ ]+\.(so|a|o)' build.log)").out);
  EXPECT_THAT(linked, testing::Contains(testing::EndsWith("lib64/libpthread.so.0")));
  EXPECT_THAT(linked, Each(testing::AnyOf(StartsWith("external/marchkit_sysroot_x86_64-2.17/"),
                                          StartsWith("bazel-out/"))));
}

TEST_F(Workspace, LeavesUsersWarningsAlone) {
  EXPECT_THAT(checkout->Run("tools/bazel build --copt=-Wall //user:hello"),
              Exits(0, "warning: unused variable"));
  EXPECT_THAT(checkout->Run("tools/bazel build --features=marchkit_strict_warnings //user:hello"),
              Exits(1, "error: unused variable"));
}

TEST_F(Workspace, TakesItsCpuFromTheVariable) {
  const std::string facts = checkout->Facts("'-march=sandybridge -mtune=broadwell'");
  EXPECT_THAT(facts, HasSubstr(" sandybridge "));
  EXPECT_THAT(facts, HasSubstr(" -march=sandybridge -mtune=broadwell "));
  EXPECT_EQ(checkout->Facts(R"($'  -march=Sandy_Bridge\t-mtune=BROADWELL\r\n')"), facts);
  EXPECT_THAT(checkout->Facts("' '"), HasSubstr(" -march=x86-64 "));
}

TEST_F(Workspace, FollowsTheFeaturesThatFlagsReallyEnable) {
  const std::string facts = checkout->Facts("'-march=haswell -mno-avx2 -maes'");
  EXPECT_THAT(facts, HasSubstr(" has_aes "));
  EXPECT_THAT(facts, HasSubstr(" line=at_least_ivybridge "));
  EXPECT_THAT(facts, Not(testing::ContainsRegex("has_avx2| haswell")));
  EXPECT_THAT(checkout->Facts("-mavx2"), HasSubstr(" has_sse4.2 "));
  EXPECT_THAT(checkout->Facts("'-march=native -mtune=native'"),
              testing::AllOf(HasSubstr("-mtune="), Not(HasSubstr("native"))));
}

TEST_F(Workspace, PrefersACpuOnTheCommandLine) {
  EXPECT_THAT(checkout->Facts("nonsense", "--config=Haswell"), HasSubstr(" -march=haswell "));
}

TEST_F(Workspace, NamesTheVariableWhenItsFlagsAreBad) {
  for (const std::string flags : {"-march=haswel", "-mnonsense", "-m32", "-O3", "'-m$(id)\\\"'"}) {
    EXPECT_THAT(checkout->Facts(flags), HasSubstr("\nMARCHKIT_BUILD_ARCH_FLAGS=\"")) << flags;
  }
}

TEST_F(Workspace, RefusesGlobalArchitectureFlags) {
  EXPECT_THAT(checkout->Facts("", "--copt=-march=haswell"), HasSubstr("use --config=haswell"));
  EXPECT_THAT(checkout->Facts("", "--cpu=haswell"), HasSubstr("use --config=haswell"));
  EXPECT_THAT(checkout->Facts("", "--cxxopt=-mavx2"), HasSubstr("in MARCHKIT_BUILD_ARCH_FLAGS"));
  EXPECT_THAT(checkout->Facts("", "--//toolchain:tune=haswel"), HasSubstr("names no CPU"));
}

TEST_F(Workspace, GivesTheSameBytesInAnotherFolderAndSharesItsCache) {
  const std::string build = "tools/bazel build --config=haswell --config=debug //user:hello ";
  const std::string cache = "--disk_cache=" + ScratchFolder();
  const std::string sum = " && sha256sum bazel-bin/user/hello";
  const Result first = checkout->Run(build + cache + sum);
  ASSERT_THAT(first, Exits(0, "user/hello"));

  const UsersCheckout second;
  EXPECT_EQ(second.Run(build + sum).out, first.out);
  const Result cached = second.Run("tools/bazel clean && " + build + cache);
  EXPECT_THAT(cached, Exits(0, "disk cache hit"));
  EXPECT_THAT(cached.err, Not(testing::ContainsRegex("[0-9] (local|[a-z]*-sandbox)")));
}

TEST_F(Workspace, RefusesAMultiCpuLibraryThatCannotBeSafe) {
  const auto build = [](const std::string& source, const std::string& attributes) {
    return checkout->Run("mkdir -p multi; cat > multi/a.cc <<'END'\n" + source + R"(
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
  EXPECT_THAT(checkout
                  ->Run(R"sh(tools/bazel build //user:echo
cat "$(tools/bazel info output_base)"/external/@marchkit_*.marker)sh")
                  .out,
              testing::AllOf(HasSubstr("llvm21.lock"), Not(HasSubstr("/marchkit/conda/"))));
}

TEST_F(Workspace, NeedsNoNetworkAfterTheFirstRun) {
  if (checkout->Run("unshare --map-root-user --net true").status != 0) {
    GTEST_SKIP() << "this machine allows no network namespace";
  }
  EXPECT_THAT(checkout->Run(R"sh(
tools/bazel build //user:echo && base="$(tools/bazel info output_base)" && tools/bazel shutdown
unshare --map-root-user --net tools/bazel --batch --output_base="$base" \
  build --config=native //user:echo)sh"),
              Exits(0, ""));
}

}  // namespace
}  // namespace marchkit::test
