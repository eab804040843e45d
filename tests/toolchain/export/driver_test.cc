// The export's cc and c++ do what projects expect of gcc and GNU ld, and keep their baseline.

#include <filesystem>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/process.h"

namespace marchkit::test {
namespace {

MATCHER(SucceedsSilently, "") { return arg.status == 0 && arg.err.empty(); }

class Driver : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    toolchain_ = ScratchFolder() + "/a b,c";
    Output({Path("export"), toolchain_});
  }
  static void TearDownTestSuite() { std::filesystem::remove_all(toolchain_); }

  void SetUp() override {
    Write("main.c", "int main(void) { return 0; }");
    Write("f.c", "int f(void) { return 0; } int g(void) { return 1; }");
  }

  void Write(const std::string& name, const std::string& text) const {
    WriteFile(folder_ + "/" + name, text + "\n");
  }

  // The haswell toolchain is in $tc, and on PATH.
  Result Run(const std::string& script) const {
    return Shell(folder_, "tc='" + toolchain_ + "'; emulate=" + Path("emulate") + R"sh(
PATH=$tc/bin:$PATH
has() { grep -q -e "$1" || { echo "lacks $1"; exit 1; }; }
lacks() { ! grep -e "$1" || exit 1; }
)sh" + script);
  }

  static inline std::string toolchain_;
  const std::string folder_ = ScratchFolder();
};

TEST_F(Driver, AnswersQuestionsWithoutLinking) {
  EXPECT_THAT(Run("cc -v; c++ -march=native -v; test ! -e a.out"), Exits(0, "clang version"));
  EXPECT_THAT(Run("cc -Wl,--version | head -n 1"), Exits(0, "LLD"));
  EXPECT_THAT(Run("cc -Werror -march=znver4 -E f.c; cc -Werror -c f.c"), SucceedsSilently());
}

// The library stands for a PyTorch that has another OpenMP runtime.
TEST_F(Driver, KeepsOpenMpToPyTorchsNumberOfThreads) {
  Write("torch.cc", "namespace at { int get_num_threads() { return 2; } }");
  Write("sum.cc", R"(#include <omp.h>
namespace at { int get_num_threads(); }
int main() {
  int spare = at::get_num_threads();
#pragma omp parallel reduction(+ : spare)
  --spare;
  return spare;
})");
  EXPECT_THAT(Run(R"sh(c++ -shared torch.cc -o libtorch.so; c++ -fopenmp sum.cc ./libtorch.so
LD_LIBRARY_PATH=$tc/lib OMP_NUM_THREADS=8 $emulate --cpu=haswell ./a.out)sh"),
              Exits(0, ""));
}

TEST_F(Driver, PrecompilesAHeaderWithoutBeingToldNotToLink) {
  EXPECT_THAT(Run("cp f.c f.h; cc f.h -o f.h.pch; cc -x c-header f.c -o f.pch; ls f.h.pch f.pch"),
              SucceedsSilently());
}

TEST_F(Driver, CompilesCUnderTheNameOfCxx) {
  EXPECT_THAT(Run(R"sh(echo 'int main(void) { int new = 0; return new; }' >new.c
c++ -x c new.c -o new; c++ -xc-header f.c -o f.pch; c++ -x c -E new.c >new.i
c++ -x cpp-output -c new.i; c++ -x c -x none -dM -E f.c -Wno-deprecated | has 'cplusplus 202002')sh"),
              SucceedsSilently());
}

TEST_F(Driver, KeepsItsFlagsHoweverItIsStarted) {
  EXPECT_THAT(
      Run(R"sh(for name in cpp g++-15 x86_64-linux-gnu-gcc; do ln -s "$tc/bin/cc" $name; done
CLANG_NO_DEFAULT_CONFIG=1 cc -dM -E f.c | has __AVX2__
cc --no-default-config -dM -E f.c | has __AVX2__
./x86_64-linux-gnu-gcc -no-canonical-prefixes -dM -E f.c | has __AVX2__
./cpp -dM f.c | has __AVX2__
./g++-15 -dM -E -x c++ f.c | has '__cplusplus 202002')sh"),
      SucceedsSilently());
}

TEST_F(Driver, RefusesAPlaceWhereItWouldLoseThem) {
  EXPECT_THAT(Run(R"sh(cp "$tc/bin/cc" .; ./cc main.c)sh"), Exits(1, "not in an exported"));
  EXPECT_THAT(Run(R"sh(mkdir -p 'a\b/bin'; cp "$tc/bin/cc" 'a\b/bin'; 'a\b/bin/cc' main.c)sh"),
              Exits(1, "has a backslash"));
}

TEST_F(Driver, TakesTheDateFromSourceDateEpoch) {
  EXPECT_THAT(Run("echo __DATE__ __TIME__ | SOURCE_DATE_EPOCH=1700000000 cc -E -"),
              Exits(0, R"("Nov 14 2023" "22:13:20")"));
}

TEST_F(Driver, PassesAutoconfsProbeForCxx11AndRelaxesNothingElse) {
  Write("conftest.cpp", R"(char const *utf8 = u8"text"; static_assert(__cplusplus == 202002);)");
  EXPECT_THAT(Run("c++ -c conftest.cpp"), SucceedsSilently());
  EXPECT_THAT(Run("cp conftest.cpp other.cpp; c++ -c other.cpp"), Exits(1, "char8_t"));
  EXPECT_THAT(Run("echo 'char8_t c;' > conftest.cpp; c++ -c conftest.cpp"), SucceedsSilently());
}

TEST_F(Driver, GivesLibtoolObjectsThatAnyNmReadsAndStillOptimisesAcrossThem) {
  Write("user.c", "int f(void); int main(void) { return f(); }");
  EXPECT_THAT(Run(R"sh(cc -O2 -flto -DPIC -c f.c user.c
head -c 4 f.o | has ELF
cc -O2 -flto f.o user.o -o app; nm app | lacks ' f$'
cc -O2 -flto -c f.c; head -c 2 f.o | has BC)sh"),
              SucceedsSilently());
}

TEST_F(Driver, LetsTheUsersLinkerFlagsWin) {
  EXPECT_THAT(Run(R"sh(cc main.c -o hard; llvm-readelf -dln hard > report
has BIND_NOW < report; has GNU_RELRO < report; has 'Build ID' < report; lacks RWE < report
cc main.c -Wl,--build-id=0xabcdef12,-z,execstack,-z,lazy,-z,norelro -o soft
llvm-readelf -dln soft > report
lacks BIND_NOW < report; lacks GNU_RELRO < report; has abcdef12 < report; has RWE < report)sh"),
              SucceedsSilently());
}

TEST_F(Driver, AddsNothingToAPartialLink) {
  Write("sine.c", "double sin(double); double sine(double x) { return sin(x); }");
  for (const std::string flags : {"-r", "-nostdlib -no-pie -Wl,--relocatable", "@flags"}) {
    EXPECT_THAT(Run("echo -r > flags; cc sine.c f.c -o all.o " + flags + R"sh(
nm all.o | has 'U sin$'; nm all.o | lacks guard; llvm-readelf -n all.o | lacks 'Build ID'
cc main.c all.o)sh"),
                SucceedsSilently());
  }
}

TEST_F(Driver, AcceptsAVersionScriptWithNamesThatAreNotThere) {
  Write("map", "V1 { global: absent; local: *; };");
  const std::string link = "cc -shared f.c -Wl,--fatal-warnings,--version-script=map";
  EXPECT_THAT(Run(link), SucceedsSilently());
  EXPECT_THAT(Run(link + ",--no-undefined-version"), Exits(1, "absent"));
}

TEST_F(Driver, GivesTheDefaultVersionAsGnuLdDoes) {
  const auto exports = [&](const std::string& script, const std::string& flags) {
    Write("map", script);
    return Run("cc -shared f.c -o libf.so -Wl,--fatal-warnings,--default-symver" + flags +
               "\nnm -D --defined-only -j libf.so | grep '^[fg]' | xargs")
        .out;
  };
  EXPECT_EQ(exports("", ""), "f@@libf.so g@@libf.so\n");
  EXPECT_EQ(exports("", ",-soname,libf.so.1"), "f@@libf.so.1 g@@libf.so.1\n");
  EXPECT_EQ(exports("/* c */ { global: f; local: *; };", ",-version-script,map"), "f@@libf.so\n");
  EXPECT_EQ(exports("V1 { global: f; };", ",--version-script=map"), "f@@V1 g@@libf.so\n");
  EXPECT_EQ(exports("V1 { global: f; local: *; };", ",--version-script=map"), "f@@V1\n");
}

TEST_F(Driver, ListsOnlyLastingFilesAsDependencies) {
  EXPECT_THAT(Run(R"sh(cc -shared f.c -Wl,--default-symver,--dependency-file=link.d
has versions < link.d; lacks /proc < link.d)sh"),
              SucceedsSilently());
}

TEST_F(Driver, LinksALibraryAsLibtoolExpects) {
  Write("thread.c", "void pthread_create(void); void start(void) { pthread_create(); }");
  EXPECT_THAT(Run(R"sh(echo f > kept
cc -shared -nostdlib -w f.c thread.c -lc -Wl,-retain-symbols-file,kept,--hash-size=31 -o lib.so
nm -D lib.so | has 'T g$'
llvm-readelf -d lib.so | xargs | has 'libpthread.*libc[.]so')sh"),
              SucceedsSilently());
}

TEST_F(Driver, ReadsTheLinkersResponseFiles) {
  Write("words", R"(-r -o 'odd "name\\.o')");
  EXPECT_THAT(Run(R"sh(cc f.c -nostdlib -no-pie -Wl,@words; nm 'odd "name\.o' | lacks guard)sh"),
              SucceedsSilently());
}

TEST_F(Driver, StartsTheLinkerThatTheUserChose) {
  Write("ld.other", "#!/bin/sh\necho \"$@\" > line");
  for (const std::string flags : {"-fuse-ld=other", "--ld-path=./ld.other"}) {
    EXPECT_THAT(Run("chmod +x ld.other; rm -f line; PATH=$PATH:$PWD cc main.c " + flags + R"sh(
has guard_for_program.o < line; has relro < line
lacks 'marchkit-runtime\|start-stop-gc\|\.ld \|undefined-version' < line)sh"),
                SucceedsSilently());
  }
}

TEST_F(Driver, GuardsALibraryHoweverItIsLinked) {
  Write("host.c", "#include <dlfcn.h>\nint main() { return !dlopen(\"./lib.so\", RTLD_NOW); }");
  // An unguarded program for older CPUs, as the loader of the library.
  ASSERT_THAT(Run(R"sh(cc -march=x86-64 -c host.c
cc -### host.o -o host 2>&1 | tail -n 1 | sed 's|libexec/|bin/|; s|"--marchkit-runtime"|-ldl|' | sh)sh"),
              Exits(0, ""));
  for (const std::string flags : {"", "-nostartfiles", "-nostdlib", "-nodefaultlibs"}) {
    EXPECT_THAT(Run("cc -shared -Wl,-z,defs f.c -o lib.so " + flags + "\n" +
                    "$emulate --cpu=nehalem ./host"),
                Exits(126, "lib.so cannot run on this CPU"));
  }
}

TEST_F(Driver, GuardsAProgramWithoutStartFilesOrSaysThatItCannot) {
  Write("start.c", "void _start(void) { __builtin_trap(); }");
  EXPECT_THAT(Run("cc -nostartfiles start.c -o app; $emulate --cpu=nehalem ./app"),
              Exits(126, "cannot run on this CPU"));
  EXPECT_THAT(Run("cc -nostdlib -static start.c"), Exits(0, "gets no guard"));
}

TEST_F(Driver, TakesItsOwnRuntimesWhateverAFolderHolds) {
  Write("text.cc", "int main() { try { throw 1; } catch (int) {} }");
  EXPECT_THAT(Run(R"sh(mkdir other
for name in stdc++.so gcc.a gcc_eh.a c.so m.so pthread.so; do
  echo '/* GNU ld script */ INPUT(foreign)' > other/lib$name
done
c++ text.cc -Lother -lm -l pthread -lstdc++ -Wl,--sysroot=/ -o app
$emulate --cpu=haswell ./app 2> /dev/null)sh"),
              SucceedsSilently());
}

TEST_F(Driver, LeavesAProjectItsOwnLibutil) {
  Write("user.c", R"(#include <pty.h>
int f(void);
int main(int count, char** words) { return count > 9 ? openpty(0, 0, *words, 0, 0) : f(); })");
  EXPECT_THAT(Run("cc -c f.c; ar rc libutil.a f.o; cc user.c -L. -lutil"), SucceedsSilently());
}

TEST_F(Driver, SpeaksOfAnotherSystemsLibraries) {
  ASSERT_THAT(Run(R"sh(mkdir host conda; touch host/libc.so.6
cc -shared f.c -o conda/libz.so; cp conda/libz.so host; cp conda/libz.so conda/libstdc++.so.6)sh"),
              SucceedsSilently());
  EXPECT_THAT(Run("cc main.c -Lhost -lm; cc main.c -Lconda -lz"), SucceedsSilently());
  EXPECT_THAT(Run("cc main.c -Lhost -lz"), Exits(0, "host/libz.so belongs to the host"));
  EXPECT_THAT(Run("cc main.c conda/libstdc++.so.6"), Exits(0, "libstdc++.so.6 belongs to"));
}

TEST_F(Driver, SpeaksOfAnotherSystemsHeaders) {
  ASSERT_THAT(Run(R"sh(mkdir host; touch host/gnu-versions.h host/zlib.h
echo '#error foreign' > host/stdio.h; printf '#include <%s.h>\n' stdio zlib > user.c)sh"),
              SucceedsSilently());
  for (const char* command : {"cc -Werror -c user.c -Ihost", "CPATH=host cc -c user.c",
                              "cc -c f.c -isystem host", "echo -I host > f; cc -c user.c @f"}) {
    EXPECT_THAT(Run(command), Exits(0, "the include folder host holds")) << command;
  }
  EXPECT_THAT(Run("cc -c f.c --sysroot=/"), Exits(0, "replaces this toolchain's"));
  EXPECT_THAT(Run(R"sh(cc -c f.c -I. -I"$tc/sysroot/usr/include")sh"), SucceedsSilently());
}

TEST_F(Driver, SpeaksOfANewerCpuForTheWholeOutput) {
  for (const char* command : {
           "cc -Werror -march=native -c f.c",
           "cc -c main.c; cc -Werror -march=skylake-avx512 main.o",
           "cc -march=tigerlake -c main.c f.c; cc main.o f.o",
           "cc -flto -mavx512f -c f.c; cc -flto -shared f.o",
       }) {
    EXPECT_THAT(Run(command), Exits(0, "its guard are for haswell")) << command;
  }
}

TEST_F(Driver, IsQuietWhereAProjectMayDispatchOrOnlyProbes) {
  for (const char* command : {
           "cc -march=skylake-avx512 -c f.c; cc -c main.c; cc main.o f.o",
           "cc -mavx512f -c f.c; cc -march=x86-64 -c main.c; cc main.o f.o",
           "cc -march=x86-64-v3 -mavx2 main.c",
           "cc -march=native -march=core-avx2 main.c",
           "cp main.c conftest.c; cc -march=native conftest.c; cc -march=znver4 conftest.c",
       }) {
    EXPECT_THAT(Run(command), SucceedsSilently()) << command;
  }
}

}  // namespace
}  // namespace marchkit::test
