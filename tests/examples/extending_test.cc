// One project with all that docs/extending.md offers: its own LLVM, sysroot, flags and libraries.

#include <memory>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/examples/project.h"

namespace marchkit::test {
namespace {

using ::testing::AllOf;
using ::testing::Not;

// The locks' installations stand in for a project's own, since they are here already.
constexpr char kSetUp[] = R"sh(
install() { $marchkit/third_party/conda/install.sh $marchkit/third_party/conda/$1.lock; }
ln -s "$(install llvm21)" "$marchkit/my llvm"
glibc=$(install sysroot-x86_64-2.28)/x86_64-conda-linux-gnu/sysroot
mkdir -p extra/usr/include
echo '#define SITE "our site"' >extra/usr/include/site.h
(cd $glibc; find usr/include -maxdepth 1 -mindepth 1; find lib64/ usr/lib64/ -maxdepth 1 ! -type d) |
  tar -chf root.tar --transform='flags=rh;s,^,root/,' -C $glibc -T - -C $PWD/extra usr/include/site.h
cp $marchkit/tests/examples/libraries.lock .
cat >WORKSPACE <<END
local_repository(name = "marchkit", path = "../..")
load("@marchkit//:repositories.bzl", "marchkit_libraries", "marchkit_repositories")
marchkit_repositories(
    llvm = {"path": "../../my llvm"},
    sysroots = [{
        "glibc": "2.28",
        "urls": ["file://$PWD/root.tar"],
        "sha256": "$(sha256sum <root.tar | cut -c -64)",
        "strip_prefix": "root",
    }],
    defaults = {"copts": ['-DTEAM="team 100%"'], "features": [" Loud"]},
    features = [{"name": "loud", "conlyopts": ["-DLOUD"]}],
)
marchkit_libraries(name = "libraries", lock = "//:libraries.lock")
register_toolchains("@marchkit//toolchain:all")
END)sh";

class Extending : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    project = std::make_unique<Project>("workspace");
    ASSERT_THAT(project->Run(kSetUp), Exits(0, ""));
    project->Write("BUILD.bazel", R"(
load("@marchkit//:defs.bzl", "cc_release", "portability_test")
cc_binary(name = "loud", srcs = ["site.c"])
cc_binary(name = "quiet", srcs = ["site.c"], features = ["-loud"])
genrule(name = "tool", outs = ["tool.txt"], tools = [":zip"], cmd = "$(execpath :zip) >$@")
cc_binary(name = "zip", srcs = ["zip.c"], deps = ["@libraries//:zlib"], features = ["layering_check"])
cc_binary(name = "format", srcs = ["format.cc"], deps = ["@libraries//:fmt/fmt"])
portability_test(name = "zip_test", targets = [":zip"], abi = "baseline")
portability_test(name = "whole_test", targets = [":whole"], abi = "baseline")
cc_release(name = "whole", binaries = [":zip"], abi = "baseline")
cc_release(name = "bare", binaries = [":zip"], provided = ["libz.so"])
)");
    project->Write("site.c", R"(#include <gnu/libc-version.h>
#include <site.h>
#include <stdio.h>
int main(void) {
#ifdef LOUD
  printf("LOUDLY ");
#endif
  printf("%s at %s on %s\n", TEAM, SITE, gnu_get_libc_version());
})");
    project->Write("zip.c", R"(#include <stdio.h>
#include <zlib.h>
int main(void) {
#ifndef TEAM
  printf("no team, ");
#endif
  printf("zlib %s gives %lx\n", zlibVersion(), crc32(0, (const Bytef*) "123456789", 9));
})");
    project->Write("format.cc", R"(#include <fmt/base.h>
int main() { fmt::print("{:>4}!\n", 42); })");
  }

  static void TearDownTestSuite() { project.reset(); }

  static inline std::unique_ptr<Project> project;
};

constexpr char kEmulate[] = "bazel run --run_under=@marchkit//tools/emulate ";
constexpr char kOldest[] = " --@marchkit//toolchain:glibc=2.17 ";
constexpr char kZipped[] = "zlib 1.3.2 gives cbf43926";

TEST_F(Extending, BuildsWithItsOwnSysrootAndDefaults) {
  EXPECT_THAT(project->Run(kEmulate + std::string(":loud")),
              Exits(0, "LOUDLY team 100% at our site on 2.28"));
  EXPECT_THAT(project->Run("bazel run :quiet"), AllOf(Exits(0, "team"), Not(Exits(0, "LOUDLY"))));
}

// Debian's loader looks there, and QEMU would give it the host's.
TEST_F(Extending, TheEmulatorHasItsLibrariesWhereAnyLoaderLooks) {
  EXPECT_THAT(project->Run("bazel build @marchkit//tools/emulate\n"
                           "cd bazel-bin/external/marchkit*/tools/emulate/root\n"
                           "cmp lib64/libc.so.6 lib/x86_64-linux-gnu/libc.so.6"),
              Exits(0, ""));
}

TEST_F(Extending, ToolsGetLibrariesButNoDefaults) {
  EXPECT_THAT(project->Run("bazel build :tool && cat bazel-bin/tool.txt"),
              Exits(0, "no team, " + std::string(kZipped)));
}

TEST_F(Extending, AToolThatItsLlvmLacksSaysSo) {
  EXPECT_THAT(project->Run("bazel run @marchkit//toolchain:clang-tidy"),
              Exits(1, "LLVM 21 has no clang-tidy"));
}

TEST_F(Extending, ALibraryRunsOnTheOldestSystemAndIsShipped) {
  EXPECT_THAT(project->Run(kEmulate + std::string(kOldest) + ":zip"), Exits(0, kZipped));
  ASSERT_THAT(project->Run("bazel test :zip_test :whole_test :whole :bare" + std::string(kOldest)),
              AllOf(Exits(0, "PASSED"), Not(Exits(0, "without its licence"))));
  EXPECT_THAT(project->Run("cd " + ScratchFolder() + R"(
tar -xf $OLDPWD/bazel-bin/whole.tar.gz
ls whole/licenses/libzlib/*
ldd whole/bin/zip | grep -F whole/bin/../lib/libz.so.1
whole/bin/zip)"),
              Exits(0, kZipped));
  EXPECT_THAT(project->Run("tar -tf bazel-bin/bare.tar.gz"),
              AllOf(Exits(0, "bin/zip"), Not(Exits(0, "libz.so"))));
}

TEST_F(Extending, ALibraryInCxxNeedsTheSharedRuntime) {
  EXPECT_THAT(project->Run("bazel build :format" + std::string(kOldest)),
              Exits(1, "libfmt.so.12 needs a shared C++ runtime"));
  EXPECT_THAT(project->Run("bazel run --@marchkit//toolchain:cxx_runtime=shared :format"),
              Exits(0, "  42!"));
}

}  // namespace
}  // namespace marchkit::test
