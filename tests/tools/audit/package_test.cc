#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/tools/audit/workbench.h"

namespace marchkit::test {
namespace {

class Package : public Workbench {
 protected:
  void SetUp() override {
    Build("tree/usr/lib/libpart.so.1.0", "long getrandom(); int f(void) { return getrandom(); }",
          "-shared -Wl,-soname,libpart.so.1");
    Do("ln -s libpart.so.1.0 tree/usr/lib/libpart.so.1");
    Build("tree/usr/bin/app", "int f(void); int main(void) { return f(); }",
          "tree/usr/lib/libpart.so.1 -Wl,--allow-shlib-undefined,-rpath,'$ORIGIN/../lib'");
  }

  void Pack(const std::string& script) const {
    Do("PATH=$TEST_SRCDIR/marchkit_archiver/bin:$PATH\n" + script);
  }

  // Packs a module of Python's under a platform tag, and audits the wheel with no option.
  Result AuditWheel(const std::string& tag, const std::string& calls) const {
    Build("module/m.so", "long " + calls + "(); long PyInit_m(void) { return " + calls + "(); }",
          "-shared");
    const std::string name = "m-1.0-cp312-abi3-" + tag + ".whl";
    Pack("bsdtar -cf '" + name + "' --format=zip -C module m.so");
    return Audit("'" + name + "'");
  }
};

TEST_F(Package, IsAuditedInPlaceWithItsLinks) {
  Pack(R"(for suffix in tar tar.gz tar.xz tar.zst zip; do bsdtar -caf a.$suffix -C tree usr; done
          echo 2.0 > debian-binary; cp a.tar.xz data.tar.xz; llvm-ar rc a.deb debian-binary data.tar.xz; rm -r tree)");
  for (const std::string file : {"a.tar", "a.tar.gz", "a.tar.xz", "a.tar.zst", "a.zip", "a.deb"}) {
    EXPECT_THAT(Audit("--abi=almalinux-8 " + file),
                Exits(0, "Ships with " + file + "/usr/lib/libpart.so.1.0"));
    EXPECT_THAT(Audit("--abi=centos-7 " + file), Exits(1, "needs getrandom\n")) << file;
  }
  EXPECT_THAT(Audit("."), Exits(2, "a folder with no ELF file"));
}

TEST_F(Package, FindsNothingOnTheDisk) {
  Pack(
      "ln -sf $PWD/tree/usr/lib/libpart.so.1.0 tree/usr/lib/libpart.so.1; bsdtar -caf a.tar.gz -C "
      "tree usr");
  EXPECT_THAT(Audit("--abi=almalinux-8 a.tar.gz"), Exits(1, "needs libpart.so.1"));
}

TEST_F(Package, ThatIsCutOrLeadsOutsideIsAnError) {
  Pack(
      R"(for suffix in gz xz zst; do bsdtar -caf a.tar.$suffix -C tree usr; truncate -s -200 a.tar.$suffix; done
          bsdtar -cPf out.tar -s ',^usr,../usr,' -C tree usr; bsdtar -caf nested.tar out.tar)");
  for (const std::string file : {"a.tar.gz", "a.tar.xz", "a.tar.zst"})
    EXPECT_THAT(Audit(file), Exits(2, "damaged")) << file;
  EXPECT_THAT(Audit("out.tar"), Exits(2, "would be unpacked outside its folder"));
  EXPECT_THAT(Audit("nested.tar"), Exits(2, "Archives within it are not opened"));
}

TEST_F(Package, ThatIsAWheelIsHeldToItsTag) {
  EXPECT_THAT(AuditWheel("manylinux_2_28_x86_64", "getrandom"),
              Exits(0, "PASS tag manylinux_2_28_x86_64\n"));
  EXPECT_THAT(AuditWheel("manylinux2014_x86_64.manylinux_2_28_x86_64", "getrandom"),
              Exits(1, "FAIL tag manylinux2014_x86_64: needs getrandom\nPASS tag"));
  EXPECT_THAT(AuditWheel("manylinux_2_28_aarch64", "getrandom"), Exits(1, "needs Linux on x86-64"));
  EXPECT_THAT(AuditWheel("musllinux_1_2_x86_64", "puts"), Exits(1, "needs glibc"));
  EXPECT_THAT(AuditWheel("ManyLinux_2_17_x86_64 (1)", "getrandom"), Exits(1, "needs getrandom"));
  EXPECT_THAT(AuditWheel("manylinux_two_x86_64", "puts"), Exits(2, "is not known"));
}

TEST_F(Package, ThatIsAWheelMayUsePythonsSymbolsAlone) {
  EXPECT_THAT(AuditWheel("manylinux2014_x86_64", "PyModule_Create2"), Exits(0, "PASS"));
  EXPECT_THAT(AuditWheel("manylinux2014_x86_64", "forgotten"), Exits(1, "needs forgotten"));
}

TEST_F(Package, WithAHundredLibrariesGetsAShortReport) {
  Pack(
      "mkdir many; for i in $(seq 100); do cp tree/usr/lib/libpart.so.1.0 many/$i.so; done; bsdtar "
      "-caf a.zip many");
  const Result result = Audit("--abi=centos-7 a.zip");
  EXPECT_THAT(result, Exits(1, "FAIL --abi=centos-7: needs getrandom\nTo do: "));
  EXPECT_LT(Split(result.out, "\n").size(), 50u) << result;
  EXPECT_EQ(Json("a.zip")["files"].size(), 100u);
}

}  // namespace
}  // namespace marchkit::test
