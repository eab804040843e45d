// Makes the source archive and a registry's entry from a commit of this checkout.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/checkout.h"

namespace marchkit::test {
namespace {

// Runs a script in a repository that has this checkout as its one commit. $out is a new folder.
Result InRepository(const std::string& script) {
  static const std::string root = [] {
    const std::string folder = ScratchFolder();
    CopyCheckout(folder);
    EXPECT_THAT(Shell(folder, kCommitAll), Exits(0, ""));
    return folder;
  }();
  return Shell(root, "out=" + ScratchFolder() + "\n" + script);
}

TEST(Module, HasTheProgramsVersionEverywhere) {
  EXPECT_EQ(InRepository(R"sh({ sed -n 's/^    version = //p' MODULE.bazel
git grep -h '^bazel_dep(name = "marchkit", version' | sed 's/.*version = //'; } | tr -d '",)' | sort -u)sh")
                .out,
            Variable("VERSION") + "\n");
}

TEST(SourceArchive, DependsOnTheCommitAlone) {
  EXPECT_THAT(InRepository(R"sh(first=$(tools/dev/source_archive.sh $out/first)
sleep 1; umask 077; export TZ=Asia/Tokyo
git clone -q . $out/clone; cd $out/clone; touch untracked
git config tar.umask 077; git config core.autocrlf true
cmp $first $(tools/dev/source_archive.sh $out/second))sh"),
              Exits(0, ""));
}

TEST(SourceArchive, RefusesChangesThatItWouldLeaveOut) {
  EXPECT_THAT(InRepository("git clone -q . $out; echo >> $out/LICENSE\n"
                           "$out/tools/dev/source_archive.sh $out"),
              Exits(1, "differs from its last commit"));
}

TEST(LocalRegistry, DescribesTheArchive) {
  EXPECT_THAT(InRepository(R"sh(tools/dev/local_registry.sh $out/new
cd $out/new/modules/marchkit/$VERSION
field() { sed -n "s/.*\"$1\": \"\(.*\)\".*/\1/p" source.json; }
archive=$(field url | sed 's|^file://||')
field integrity | cut -d- -f2 | base64 -d | od -An -tx1 | tr -d ' \n' > $out/hash
sha256sum $archive | grep -f $out/hash
tar -xf $archive -C $out; cd $out/$(field strip_prefix)
cmp MODULE.bazel $OLDPWD/MODULE.bazel
ls $(sed -n 's/ *module_path: //p' $OLDPWD/presubmit.yml)/MODULE.bazel
test -x third_party/conda/install.sh
grep "\"versions\": \[\"$VERSION\"\]" $OLDPWD/../metadata.json)sh"),
              Exits(0, "common --registry=file:///"));
}

}  // namespace
}  // namespace marchkit::test
