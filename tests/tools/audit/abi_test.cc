#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/tools/audit/workbench.h"

namespace marchkit::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Abi : public Workbench {
 protected:
  // Builds `name`, which needs a symbol at a version of a library.
  void BuildNeeding(const std::string& name, const std::string& symbol, const std::string& version,
                    const std::string& library = "libc.so.6", const std::string& flags = "") const {
    WriteFile(folder_ + "/versions", version + " { " + symbol + "; };");
    Build("stubs/" + library, "void " + symbol + "(void) {}",
          flags + " -shared -nostdlib -Wl,--version-script=versions,-soname," + library);
    Build(name, "void " + symbol + "(void); void user(void) { " + symbol + "(); }",
          flags + " -shared -nostdlib stubs/" + library);
  }

  std::vector<std::string> Warnings(const std::string& name) const {
    std::vector<std::string> ids;
    const nlohmann::json json = Json(name);
    for (const auto& warning : json["files"][0]["warnings"]) ids.push_back(warning["id"]);
    return ids;
  }
};

TEST_F(Abi, OpensWithTheAnswer) {
  Build("hello", "#include <stdio.h>\nint main(void) { puts(\"hello\"); }");
  EXPECT_THAT(
      Audit("--abi=baseline hello").out,
      testing::StartsWith("Systems: glibc 2.2.5 or later; within baseline and manylinux_2_12.\n"
                          "  Oldest distributions: almalinux-8, amazonlinux-2, centos-7, debian-8, "
                          "fedora-40, opensuse-15.5, rhubi-7, rockylinux-8, ubuntu-14.04\n"
                          "CPUs: any x86-64.\n"
                          "PASS --abi=baseline\n"));
}

TEST_F(Abi, NamesTheSymbolItsVersionAndTheDistributionsLost) {
  BuildNeeding("new.so", "dlopen", "GLIBC_2.34");
  const Result result = Audit("--all --abi=manylinux_2_17 new.so");
  EXPECT_THAT(
      result,
      Exits(1, "GLIBC_2.34 [FAILS]: dlopen\n    Rules out almalinux-8, amazonlinux-2, centos-7"));
  EXPECT_THAT(result, Exits(1, "ubuntu-20.04\n"));
  EXPECT_EQ(Audit("--abi=manylinux_2_34 new.so").status, 0);
  EXPECT_EQ(Audit("--abi=' Ubuntu 22.04' new.so").status, 0);
  EXPECT_EQ(Audit("new.so").status, 0);
}

TEST_F(Abi, ComparesVersionsAsNumbersInEachFamily) {
  const struct {
    const char *symbol, *version, *library, *passes, *fails;
  } rows[] = {
      {"__cxa_thread_atexit_impl", "GLIBC_2.18", "libc.so.6", "debian-8", "manylinux2014"},
      {"_ZSt15get_new_handlerv", "GLIBCXX_3.4.20", "libstdc++.so.6", "debian-8", "ubuntu-14.04"},
      {"_ZTISt16bad_array_length", "CXXABI_1.3.8", "libstdc++.so.6", "debian-8", "ubuntu-14.04"},
      {"_ZTIg", "CXXABI_FLOAT128", "libstdc++.so.6", "manylinux_2_28", "manylinux_2_17"},
      {"__bswapdi2", "GCC_4.3.0", "libgcc_s.so.1", "centos-7", "baseline"},
      {"crc32_z", "ZLIB_1.2.9", "libz.so.1", "manylinux_2_28", "manylinux_2_17"}};
  for (const auto& row : rows) {
    BuildNeeding("a.so", row.symbol, row.version, row.library);
    EXPECT_THAT(Audit(std::string("a.so --abi=") + row.passes), Exits(0, "PASS")) << row.version;
    EXPECT_THAT(Audit(std::string("a.so --abi=") + row.fails), Exits(1, row.version));
  }
}

TEST_F(Abi, FailsAnUnknownVersionEverywhere) {
  for (const std::string version : {"GLIBC_ABI_FUTURE", "GLIBC_PRIVATE"}) {
    BuildNeeding("a.so", "novelty", version);
    EXPECT_THAT(Audit("--abi=opensuse-tumbleweed a.so"), Exits(1, "needs " + version));
    EXPECT_TRUE(Json("a.so")["abis"].empty());
  }
}

TEST_F(Abi, KnowsThatPackedRelocationsNeedANewLoader) {
  Build("packed", "int main(void) {}", "-Wl,-z,pack-relative-relocs");
  EXPECT_THAT(Audit("--abi=ubuntu-22.04 packed"), Exits(1, "needs GLIBC_ABI_DT_RELR"));
  EXPECT_EQ(Audit("--abi=debian-12 packed").status, 0);
  Build("unmarked", "int main(void) {}", "-Wl,--pack-dyn-relocs=relr");
  EXPECT_THAT(Audit("--abi=debian-12 unmarked"), Exits(1, "does not say so"));
}

TEST_F(Abi, NeedsNoSectionHeaders) {
  for (const std::string style : {"gnu", "sysv"}) {
    BuildNeeding("a.so", "dlopen", "GLIBC_2.34", "libc.so.6", "-Wl,--hash-style=" + style);
    EXPECT_THAT(Run("llvm-objcopy --strip-sections a.so; marchkit audit a.so"),
                Exits(0, "GLIBC_2.34: dlopen"));
  }
}

TEST_F(Abi, IsCheckedForOtherArchitectures) {
  for (const std::string target : {"aarch64", "i386", "powerpc64"}) {
    WriteFile(folder_ + "/v", "GLIBC_2.28 { f; };");
    Do("cc() { clang --target=" + target +
       R"(-linux-gnu -fuse-ld=lld -fPIC -shared -nostdlib -xc - -xnone "$@"; }
        echo 'void f(void) {}' | cc -o libc.so.6 -Wl,--version-script=v,-soname,libc.so.6
        echo 'void f(void); void g(void) { f(); }' | cc libc.so.6 -o a.so)");
    EXPECT_THAT(Audit("--abi=centos-7 a.so"), Exits(1, "GLIBC_2.28 [FAILS]: f\n")) << target;
    EXPECT_THAT(Audit("--cpu=k8 a.so"), Exits(1, "instructions were not checked"));
    EXPECT_THAT(Audit("--cpu=k8 a.so").out, Not(HasSubstr("PASS")));
  }
}

TEST_F(Abi, FailsALibraryThatIsNotPromised) {
  BuildNeeding("a.so", "foo", "FOO_1", "libfoo.so.1");
  EXPECT_THAT(Audit("--abi=baseline a.so"),
              Exits(1, "Needs libfoo.so.1, which baseline does not promise"));
  EXPECT_THAT(Audit("a.so"), Exits(0, "Provided that it has: libfoo.so.1"));
  Build("odd", "int main(void) {}", "-Wl,--dynamic-linker=/opt/ld.so");
  EXPECT_THAT(Audit("--abi=baseline odd"), Exits(1, "needs /opt/ld.so"));
}

TEST_F(Abi, FollowsLibrariesThroughOrigin) {
  BuildNeeding("lib/libinner.so", "statx", "GLIBC_2.28");
  Build("lib/libouter.so", "", "-shared -Llib -linner");
  const std::string flags = "-Llib -louter -Wl,--allow-shlib-undefined,-rpath,'${ORIGIN}/../lib',";
  Build("bin/rpath", "int main(void) {}", flags + "--disable-new-dtags");
  Build("bin/runpath", "int main(void) {}", flags + "--enable-new-dtags");
  Do("ln -s bin/rpath link");
  EXPECT_THAT(Audit("--abi=debian-10 bin/rpath"), Exits(0, "Ships with lib/libinner.so"));
  EXPECT_THAT(Audit("--abi=debian-10 link"), Exits(0, "Audited 3 files"));
  EXPECT_THAT(Audit("--abi=centos-7 bin/rpath"), Exits(1, "needs GLIBC_2.28"));
  // RUNPATH does not serve the libraries that it finds.
  EXPECT_THAT(Audit("--abi=debian-10 bin/runpath"), Exits(1, "needs libinner.so"));
}

TEST_F(Abi, AsksNothingOfTheSystemForAShippedLibrary) {
  BuildNeeding("a.so", "novelty", "GLIBCXX_3.4.30", "libstdc++.so.6", "-Wl,-rpath,'$ORIGIN/stubs'");
  EXPECT_EQ(Audit("--abi=baseline a.so").status, 0);
}

TEST_F(Abi, WarnsOfLoadTimeHazards) {
  using Ids = std::vector<std::string>;
  const std::string tls = "static __thread char block[SIZE]; char* get(void) { return block; }";
  Build("plain.so", tls, "-shared -DSIZE=4096");
  Build("small.so", tls, "-shared -DSIZE=64 -ftls-model=initial-exec");
  Build("tls.so", tls, "-shared -DSIZE=4096 -ftls-model=initial-exec");
  Build("stack.so", "", "-shared -Wl,-z,execstack");
  Build("fast.so", "", "-shared -s $gcc/crtfastmath.o");
  Build("cxx.so", "void f() { throw 1; }", "-shared -Wl,-u,__cxa_throw $gcc/libstdc++.a -xc++");
  EXPECT_EQ(Warnings("plain.so"), Ids{});
  EXPECT_EQ(Warnings("small.so"), Ids{});
  EXPECT_EQ(Warnings("tls.so"), Ids{"static-tls"});
  EXPECT_EQ(Warnings("fast.so"), Ids{"flushes-denormals"});
  EXPECT_THAT(Audit("stack.so"), Exits(0, "glibc 2.41 and later will not dlopen it"));
  EXPECT_THAT(Audit("cxx.so").out,
              testing::ContainsRegex("exports [0-9]{2,3} symbols of its static libstdc"));
}

TEST_F(Abi, WarnsOfTheNameServiceInAStaticProgram) {
  using Ids = std::vector<std::string>;
  const std::string user = "void* getpwuid(int); int main(void) { return !getpwuid(0); }";
  Build("static", user, "-static -s -pthread");
  Build("dynamic", user);
  Build("plain", "int main(void) { return 0; }", "-static -pthread");
  EXPECT_THAT(Audit("--skip-cpu static"), Exits(0, "(NSS)"));
  EXPECT_THAT(Warnings("static"), testing::Contains("static-name-service"));
  EXPECT_THAT(Warnings("plain"), testing::Not(testing::Contains("static-name-service")));
  EXPECT_EQ(Warnings("dynamic"), Ids{});
}

TEST_F(Abi, ReportsTheStringAbiOfAnInterface) {
  const std::string source = "#include <string>\nvoid Take(const std::string&) {}";
  Build("new.so", source, "-shared -xc++");
  Build("old.so", source, "-shared -xc++ -D_GLIBCXX_USE_CXX11_ABI=0");
  Build("none.so", "void MaSsive(int) {}", "-shared -xc++");
  EXPECT_THAT(Audit("new.so").out, HasSubstr("String ABI of its interface: cxx11\n"));
  EXPECT_THAT(Audit("old.so").out, HasSubstr("String ABI of its interface: old\n"));
  EXPECT_THAT(Audit("none.so").out, Not(HasSubstr("String ABI")));
}

}  // namespace
}  // namespace marchkit::test
