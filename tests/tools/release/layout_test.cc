// Gives the release's engine plans that it has to refuse.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

Result Certify(const std::string& lines, const std::string& abi = "baseline") {
  const std::string folder = ScratchFolder();
  WriteFile(folder + "/a.c", "int main(void) {}");
  WriteFile(folder + "/plan",
            "label //:r\nname r\nabi " + abi + "\nbuild x86-64\naudit_cpu x86-64\n" + lines);
  return Shell(folder, Path("engine") + " certify plan manifest");
}

TEST(Layout, WantsEachFileInTheRightAttribute) {
  EXPECT_THAT(Certify("program a.c\n"), Exits(1, "bin/a.c: not an ELF file"));
  EXPECT_THAT(Certify("library a\n"), Exits(1, "Put a program in `binaries`"));
  for (const std::string library : {"liba.a", "liba.lo", "liba.so", "liba.so.1"}) {
    EXPECT_THAT(Certify("program " + library + "\n"), Exits(1, "Put it in `libraries`"));
  }
}

TEST(Layout, KeepsFilesInsideTheRelease) {
  for (const std::string folder : {"share/../..", "/usr", " /usr", "a\\nb", "a\\\\b"}) {
    EXPECT_THAT(Certify("other a.c\nfolder " + folder + "\n"),
                Exits(1, "is not a folder inside the release"));
  }
}

TEST(Layout, GivesEachPathOneFile) {
  EXPECT_THAT(Certify("other a.c\nfolder manifest.json\n"), Exits(1, "both a file and the folder"));
  EXPECT_THAT(Certify("program x/a\nother y/a\nfolder ./bin/\n"), Exits(1, "would be bin/a"));
}

TEST(Audit, ListsTheAbisForAnUnknownOne) {
  EXPECT_THAT(Certify("", "centos"), Exits(1, "centos-7"));
}

}  // namespace
}  // namespace marchkit::test
