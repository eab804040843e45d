// Runs libatomic's users on this machine, and on glibc 2.17 with CPUs with and without cmpxchg16b.

#include <dlfcn.h>

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

// The emulated system has no libatomic.so.1, so there the libraries use their own table.
Result Share(const std::string& cpu, const std::string& second) {
  return Execute({Path("emulate"), "--cpu=" + cpu, Path("sharing"), Path("first"), Path(second),
                  Path("third"), "50000"});
}

TEST(Atomic, HasEveryOperation) {
  EXPECT_THAT(Execute({Path("operations")}), Exits(0, ""));
  EXPECT_THAT(Execute({Path("emulate"), "--cpu=x86-64", Path("operations")}), Exits(0, ""));
}

TEST(Atomic, WorksInAStaticProgram) { EXPECT_THAT(Execute({Path("static")}), Exits(0, "")); }

TEST(Atomic, LibrariesShareTheirLocks) { EXPECT_THAT(Share("x86-64", "second"), Exits(0, "")); }

TEST(Atomic, LibrariesShareTheirLocksAfterPatchelf) {
  const std::string script = "install " + Path("first") + " " + Path("second") + " .\n" +
                             Path("patchelf") +
                             " --set-rpath /$(seq -s _ 2000) libfirst.so libsecond.so\n" +
                             Path("emulate") + " --cpu=x86-64 " + Path("sharing") +
                             " ./libfirst.so ./libsecond.so " + Path("third") + " 50000";
  EXPECT_THAT(Shell(ScratchFolder(), script), Exits(0, ""));
}

// Code for haswell would inline a vector load, which QEMU 7 tears.
TEST(Atomic, AgreesWithInlinedInstructions) {
  EXPECT_THAT(Share("haswell", "core2"), Exits(0, ""));
}

TEST(Atomic, AgreesWithTheSystemsLibraryWhenThatComesLater) {
  if (dlopen("libatomic.so.1", RTLD_NOW) == nullptr) GTEST_SKIP() << "No libatomic.so.1 here.";
  EXPECT_THAT(Execute({Path("sharing"), Path("first"), Path("system"), Path("third"), "300000"}),
              Exits(0, ""));
}

}  // namespace
}  // namespace marchkit::test
