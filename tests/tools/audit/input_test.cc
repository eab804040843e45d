#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/tools/audit/workbench.h"

namespace marchkit::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Input : public Workbench {
 protected:
  void SetUp() override {
    Build("good.so", "void f(void) {}", "-shared");
    Do(R"(mkdir odd; cd odd; : > empty; mkfifo fifo; ln -s loop loop; ln -s . self; ln -s gone dangling
          echo 'GROUP ( /lib64/libc.so.6 )' > script.so; echo text > text; echo x | gzip > a.tar.gz
          llvm-ar rc package.a text)");
  }
};

TEST_F(Input, GetsALineThatNamesWhatItIs) {
  const std::pair<std::string, std::string> rows[] = {
      {"empty", "an empty file"},
      {"fifo", "a FIFO"},
      {"loop", "a cycle of symbolic links"},
      {"dangling", "No such file"},
      {"script.so", "a linker script"},
      {"text", "not an ELF file"},
      {"a.tar.gz", "compressed, but damaged or not a tar archive"},
      {"package.a", "an archive with no ELF object"},
      {"self", "a folder with no ELF file"}};
  for (const auto& [name, message] : rows) {
    const Result result = Audit("odd/" + name);
    EXPECT_THAT(result, Exits(2, "marchkit: odd/" + name + ": " + message));
    EXPECT_EQ(Split(result.out + result.err, "\n").size(), 1u) << result;
  }
}

TEST_F(Input, InAFolderIsPassedOverAndCounted) {
  EXPECT_THAT(Run("ln -s good.so again.so; marchkit audit ."),
              Exits(0, "Audited 1 file, and passed over 9 others."));
}

TEST_F(Input, ThatIsDamagedFailsButTheRestIsAudited) {
  Do("head -c 1000 good.so > odd/cut.so; llvm-ar rc whole.a good.so; head -c 1000 whole.a > cut.a");
  const Result result = Audit(".");
  EXPECT_THAT(result, Exits(2, "./odd/cut.so: truncated or damaged ELF file"));
  EXPECT_THAT(result, Exits(2, "./cut.a: truncated or damaged archive"));
  EXPECT_THAT(result, Exits(2, "ERROR: this leaves out 2 paths"));
  EXPECT_THAT(result, Exits(2, "./good.so: x86-64 shared library"));
  const nlohmann::json json = Json(".");
  EXPECT_EQ(json["ok"], false);
  EXPECT_EQ(json["errors"].size(), 2u);
}

TEST_F(Input, OfBytecodeIsNotPassedInSilence) {
  Build("lto.o", "void f(void) {}", "-c -flto");
  Build("real.o", "void g(void) {}", "-c");
  EXPECT_THAT(Run("llvm-ar rc a.a lto.o real.o; marchkit audit a.a"), Exits(0, "was not examined"));
}

TEST_F(Input, OfDebugInformationAloneIsSaidToBeSo) {
  Build("static", "int main(void) {}", "-static -pthread");
  EXPECT_THAT(Run("llvm-objcopy --only-keep-debug static a.debug; marchkit audit a.debug"),
              Exits(2, "holds only debug information"));
}

TEST_F(Input, KeepsANameThatTheLocaleCanShow) {
  Do("cp good.so prøj.so");
  EXPECT_THAT(Run("LC_ALL=C.UTF-8 marchkit audit prøj.so"), Exits(0, "\nprøj.so: "));
  EXPECT_THAT(Run("LC_ALL=C marchkit audit prøj.so"), Exits(0, R"(pr\xc3\xb8j.so)"));
}

TEST_F(Input, CannotInjectTerminalEscapes) {
  Build("a.o", "int evil(int x) { return __builtin_popcount(x); }", "-c -mpopcnt");
  Do(R"(name=$'\e[2J\x9b\xff\n'; llvm-objcopy "--redefine-sym=evil=$name" a.o "$name.o"
        cc -shared "$name.o" -o "$name.so" "-Wl,-soname,$name"; cc -shared ./"$name.so" -o user.so
        llvm-ar rcT thin.a "$name.o"; head -c 99 a.o > "$name.bad")");
  for (const std::string options : {"--all", "--json", "--abi=baseline --allow=$'\\e'"}) {
    const Result result = Audit(options + " .");
    EXPECT_THAT(result.out, HasSubstr("[2J"));
    EXPECT_EQ((result.out + result.err).find_first_of("\033\x9b\xff"), std::string::npos)
        << options;
  }
}

TEST_F(Input, GetsColourOnlyOnATerminal) {
  if (Run("script -qec true /dev/null").status != 0) GTEST_SKIP() << "no terminal can be made";
  const std::string command = "script -qec 'marchkit audit --cpu=k8 good.so' /dev/null";
  EXPECT_THAT(Run(command).out, HasSubstr("\033[1;32mPASS"));
  EXPECT_THAT(Run("NO_COLOR=1 " + command).out, Not(HasSubstr("\033")));
}

TEST_F(Input, IsRelativeToWhereBazelRunWasTyped) {
  Do("export BUILD_WORKING_DIRECTORY=$PWD; mkdir -p marchkit.runfiles/main\n"
     "(cd marchkit.runfiles/main; marchkit audit good.so)\n"
     // Another program that `bazel run` started has its own idea of where it is.
     "cd odd; marchkit audit ../good.so");
}

TEST_F(Input, WithBadOptionsGetsTheNearestNames) {
  EXPECT_THAT(Audit("--cpu=hasswel good.so"), Exits(2, "The nearest names are haswell\n"));
  EXPECT_THAT(Audit("--cpu=haswell+avx3 good.so"), Exits(2, "no feature 'avx3'"));
  EXPECT_THAT(Audit("--abi=centos8 good.so"), Exits(2, "The nearest names are centos-7"));
  EXPECT_THAT(Audit("--abi good.so --cpu"), Exits(2, "no ABI 'good.so'"));
  EXPECT_THAT(Audit("good.so --cpu="), Exits(2, "--cpu needs a value"));
  EXPECT_THAT(Audit("--cpus=k8 good.so"), Exits(2, "does not take '--cpus=k8'"));
  EXPECT_THAT(Audit("--json"), Exits(2, "name a file or folder"));
  EXPECT_EQ(Run("cp good.so ./-h; marchkit audit --cpu=native -- -h | grep PASS").status, 0);
}

}  // namespace
}  // namespace marchkit::test
