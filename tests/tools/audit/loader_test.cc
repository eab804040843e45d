// Holds the verdict for centos-7 against what the loader of glibc 2.17 does with the same file.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/tools/audit/workbench.h"

namespace marchkit::test {
namespace {

constexpr char kMain[] = "int f(void); int main(void) { return f(); }";
constexpr char kLeaf[] = "int f(void) { return 0; }";

class Loader : public Workbench {
 protected:
  bool Runs(const std::string& program) const {
    return Run("LD_BIND_NOW=1 $sysroot/lib64/ld-linux-x86-64.so.2 --inhibit-cache --library-path "
               "$sysroot/lib64 ./" +
               program)
               .status == 0;
  }

  void ExpectBothTake(const std::string& program) const {
    EXPECT_TRUE(Runs(program));
    EXPECT_THAT(Audit("--abi=centos-7 " + program), Exits(0, "PASS"));
  }

  void ExpectBothRefuse(const std::string& program, const std::string& cause) const {
    EXPECT_FALSE(Runs(program));
    EXPECT_THAT(Audit("--abi=centos-7 " + program), Exits(1, cause));
  }

  // Builds a library to link against in the place of one of the system's.
  void BuildStub(const std::string& library, const std::string& source,
                 const std::string& versions) const {
    WriteFile(folder_ + "/versions", versions);
    Build("stubs/" + library, source,
          "-shared -nostdlib -Wl,--version-script=versions,-soname," + library);
  }
};

TEST_F(Loader, LooksForAnUnversionedSymbolByItsName) {
  Build(
      "new.o",
      "long getrandom(void*, long, int); int f(void) { char c; return getrandom(&c, 1, 0) != 1; }",
      "-c");
  Do("llvm-ar rc new.a new.o; cc -shared new.o -o libnew.so");
  Build("app", kMain, "-L. -lnew -Wl,--allow-shlib-undefined,-rpath,'$ORIGIN'");
  ExpectBothRefuse("app", "needs getrandom");
  for (const std::string file : {"new.o", "new.a", "libnew.so"}) {
    EXPECT_THAT(Audit("--abi=centos-7 " + file), Exits(1, "needs getrandom"));
    EXPECT_EQ(Audit("--abi=almalinux-8 " + file).status, 0) << file;
  }
}

TEST_F(Loader, LetsAWeakSymbolBeMissing) {
  Build("app", "__attribute__((weak)) long getrandom(); int main(void) { return getrandom != 0; }",
        "-pie");
  ExpectBothTake("app");
}

TEST_F(Loader, LooksForASymbolInTheLibraryThatItWasLinkedTo) {
  BuildStub("libc.so.6", "void pthread_create(void) {}", "GLIBC_2.2.5 { pthread_create; };");
  Build("libuser.so",
        "void pthread_create(void); void g(void) { pthread_create(); }" + std::string(kLeaf),
        "-shared -nostdlib stubs/libc.so.6");
  Build("app", kMain, "-L. -luser -Wl,--allow-shlib-undefined,-rpath,'$ORIGIN'");
  ExpectBothRefuse("app", "needs pthread_create@GLIBC_2.2.5");
  EXPECT_EQ(Audit("--abi=almalinux-9 app").status, 0);
}

TEST_F(Loader, FindsASymbolThatHasMovedToLibc) {
  Build("a.so", R"(asm(".symver clock_gettime, clock_gettime@GLIBC_2.2.5");
                   int clock_gettime(); int f(void) { return clock_gettime(); })",
        "-shared -nostdlib -lrt");
  EXPECT_THAT(Audit("--abi=centos-7 --abi=almalinux-8 --abi=debian-12 a.so"), Exits(0, "PASS"));
}

TEST_F(Loader, HoldsAShippedLibraryToWhatIsAskedOfIt) {
  BuildStub("libpart.so", kLeaf, "PART_2 { f; };");
  Build("app", kMain, "stubs/libpart.so -Wl,-rpath,'$ORIGIN/stubs'");
  ExpectBothTake("app");
  BuildStub("libpart.so", kLeaf, "PART_1 { f; };");
  ExpectBothRefuse("app", "The shipped libpart.so lacks the version PART_2");
  BuildStub("libpart.so", "void other(void) {}", "PART_2 { other; };");
  ExpectBothRefuse("app", "The shipped libpart.so lacks f@PART_2");
}

TEST_F(Loader, TakesALibraryThatIsLoadedAlready) {
  Build("lib/libinner.so", "int inner(void) { return 0; }", "-shared");
  Build("lib/libouter.so", "int inner(void); int f(void) { return inner(); }",
        "-shared -Llib -linner");
  const std::string flags = "-Llib -Wl,--enable-new-dtags,-rpath,'$ORIGIN/lib' -louter";
  Build("app", kMain, flags + " -linner");
  ExpectBothTake("app");
  Build("app", kMain, flags);
  ExpectBothRefuse("app", "needs libinner.so");
}

TEST_F(Loader, RefusesRelocationsThatItDoesNotKnow) {
  Build("app", "int zero, *p = &zero; int main(void) { return *p; }",
        "-pie -Wl,--pack-dyn-relocs=android");
  ExpectBothRefuse("app", "needs DT_ANDROID_RELA");
}

TEST_F(Loader, RefusesALibraryForAnotherSystem) {
  Build("libpart.so", kLeaf, "-shared");
  Build("app", kMain, "-L. -lpart -Wl,-rpath,'$ORIGIN'");
  Do(R"(printf '\11' | dd of=libpart.so bs=1 seek=7 conv=notrunc)");
  ExpectBothRefuse("app", "needs OS ABI 9");
}

TEST_F(Loader, HasToBeWhereTheProgramSays) {
  Build("app", "int main(void) {}", "-Wl,--dynamic-linker=/lib/ld-linux-x86-64.so.2");
  EXPECT_THAT(Audit("--abi=centos-7 app"), Exits(1, "glibc has it at /lib64/ld-linux-x86-64.so.2"));
}

TEST_F(Loader, ReadsTheKernelInTheAbiNote) {
  Build("app",
        R"(asm(".section .note.ABI-tag, \"a\", @note; .balign 4; .long 4, 16, 1;"
             ".asciz \"GNU\"; .long 0, 4, 4, 0; .text");
                  void _start(void) {})",
        "-nostdlib -static");
  EXPECT_THAT(Audit("--abi=centos-7 app"), Exits(1, "needs Linux 4.4"));
  EXPECT_EQ(Audit("--abi=almalinux-8 app").status, 0);
}

TEST_F(Loader, FindsNothingOutsideTheFolderThatIsShipped) {
  Build("build/libpart.so", kLeaf, "-shared");
  Build("ship/app", kMain, "-Lbuild -lpart -Wl,-rpath,'$ORIGIN:$ORIGIN/../build'");
  EXPECT_THAT(Audit("--abi=centos-7 ship"), Exits(1, "lies outside what is audited"));
  Do("ln -s ../build/libpart.so ship");
  EXPECT_THAT(Audit("--abi=centos-7 ship"), Exits(1, "needs libpart.so"));
  Do("rm ship/libpart.so; cp build/libpart.so ship");
  EXPECT_THAT(Audit("--abi=centos-7 ship"), Exits(0, "PASS"));
}

TEST_F(Loader, LeavesToTheHostWhatIsProvided) {
  BuildStub("libhost.so.2", kLeaf, "HOST_1 { f; };");
  Build("plugin.so", "int f(void); int g(void) { return f(); }", "-shared stubs/libhost.so.2");
  EXPECT_THAT(Audit("--abi=centos-7 plugin.so"), Exits(1, "name it with --provided"));
  EXPECT_THAT(Audit("--abi=centos-7 '--provided=libhost*.so' plugin.so"), Exits(0, "PASS"));
  Build("new.so", "long getrandom(); long g(void) { return getrandom(); }", "-shared");
  EXPECT_THAT(Audit("--abi=centos-7 '--provided=lib*.so' new.so"), Exits(1, "needs getrandom"));
  Build("bare.so", "int host_f(void); int g(void) { return host_f(); }", "-shared");
  EXPECT_THAT(Audit("--abi=centos-7 bare.so"), Exits(1, "needs host_f"));
  EXPECT_THAT(Audit("--abi=centos-7 '--provided=host_*' bare.so"), Exits(0, "PASS"));
}

TEST_F(Loader, LeavesOutANearbyCopyOfWhatIsProvided) {
  Build("ship/libhost.so", "long getrandom(); int f(void) { return getrandom(); }", "-shared");
  Build("ship/app", kMain, "-Lship -lhost -Wl,--allow-shlib-undefined,-rpath,'$ORIGIN'");
  EXPECT_THAT(Audit("--abi=centos-7 ship/app"), Exits(1, "needs getrandom"));
  EXPECT_THAT(Audit("--abi=centos-7 --provided=libhost.so ship/app"), Exits(0, "PASS"));
  EXPECT_THAT(Audit("--abi=centos-7 --provided=libhost.so ship"), Exits(1, "needs getrandom"));
}

TEST_F(Loader, IsMuslsForAProgramOfMusls) {
  Build("stubs/libc.musl-x86_64.so.1", "void puts(void) {}",
        "-shared -nostdlib -Wl,-soname,libc.musl-x86_64.so.1");
  Build("app", "void puts(void); void _start(void) { puts(); }",
        "-nostdlib stubs/libc.musl* -Wl,--dynamic-linker=/lib/ld-musl-x86_64.so.1");
  EXPECT_THAT(Audit("app"), Exits(0, "Systems: needs musl"));
  EXPECT_THAT(Audit("--abi=musllinux_1_2 --abi=centos-7 app"),
              Exits(1, "PASS --abi=musllinux_1_2\nFAIL --abi=centos-7: needs musl"));
}

TEST_F(Loader, KeepsToAPolicysBlacklist) {
  BuildStub("libz.so.1", "void uncompress2(void) {}", "ZLIB_1.2.9 { uncompress2; };");
  Build("a.so", "void uncompress2(void); void g(void) { uncompress2(); }",
        "-shared stubs/libz.so.1");
  EXPECT_THAT(Audit("--abi=manylinux_2_28 a.so"), Exits(1, "needs uncompress2"));
  EXPECT_EQ(Audit("--abi=manylinux_2_34 a.so").status, 0);
}

TEST_F(Loader, IsHeldToEveryAbiThatIsNamed) {
  Build("a.so", "long getrandom(); long g(void) { return getrandom(); }", "-shared");
  EXPECT_THAT(Audit("--abi=centos-7 --abi=fedora-42 a.so"),
              Exits(1, "FAIL --abi=centos-7: needs getrandom\nPASS --abi=fedora-42"));
  EXPECT_EQ(Json("--abi=centos-7 --abi=fedora-42 a.so")["limits"]["abis"].size(), 2u);
}

TEST_F(Loader, GetsWarningsOfWhatMayStopItElsewhere) {
  Build("app", "int main(void) {}", "-Wl,-rpath,/home/builder/out:");
  EXPECT_THAT(Audit("app"), Exits(0, "look in /home/builder/out and the current folder"));
  Do("echo 'void f(void) {}' | clang --target=aarch64-linux-gnu -fuse-ld=lld -shared -nostdlib -xc "
     "- -o arm.so -Wl,-z,max-page-size=4096");
  EXPECT_THAT(Audit("arm.so"), Exits(0, "pages of less than 64 KB"));
}

}  // namespace
}  // namespace marchkit::test
