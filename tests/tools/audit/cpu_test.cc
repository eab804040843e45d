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
using Names = std::vector<std::string>;

constexpr char kWide[] = R"(
namespace image {
__attribute__((noinline)) void Blur(int) { asm volatile("vpaddd %ymm0, %ymm0, %ymm0"); }
}
extern volatile int choice;
)";

class Cpu : public Workbench {
 protected:
  void BuildInstruction(const std::string& instruction) const {
    Build("a.o", "void f(void) { asm volatile(\"" + instruction + "\"); }", "-c");
  }

  // Whether Blur is certain to run in a file that also holds `rest`.
  bool IsCertain(const std::string& rest, const std::string& flags = "") const {
    Build("a", kWide + ("volatile int choice;\n" + rest), flags + " -xc++");
    const nlohmann::json json = Json("a");
    bool certain = false;
    for (const auto& feature : json["files"][0]["features"]) {
      if (feature["name"] == "avx2") certain = feature["functions"][0]["certain"];
    }
    EXPECT_THAT(Names(json["features"]), testing::Contains("avx2"));
    return certain;
  }
};

TEST_F(Cpu, KnowsWhatEachInstructionNeeds) {
  const std::pair<const char*, Names> rows[] = {
      {"addps %xmm0, %xmm0", {}},
      {"fisttpl (%rax)", {"sse3"}},
      {"pshufb %mm0, %mm0", {"ssse3"}},
      {"crc32 %eax, %eax", {"sse4.2"}},
      {"vbroadcastss (%rax), %ymm0", {"avx"}},
      {"vbroadcastss %xmm0, %ymm0", {"avx2"}},
      {"vpclmulqdq $0, %xmm0, %xmm0, %xmm0", {"pclmul", "avx"}},
      {"vaesenc %xmm0, %xmm0, %xmm0", {"aes", "avx"}},
      {"vaddps %zmm0, %zmm0, %zmm0", {"avx512f"}},
      {"vaddss %xmm16, %xmm0, %xmm0", {"avx512f"}},
      {"vpaddw %ymm16, %ymm0, %ymm0", {"avx512bw", "avx512vl"}},
      {"vmovq %xmm16, %rax", {"avx512f"}},
      {"vpdpbusd %zmm0, %zmm0, %zmm0", {"avx512vnni"}},
      {"vfmaddps %xmm0, %xmm0, %xmm0, %xmm0", {"fma4"}},
      {"tilezero %tmm0", {"amx-tile"}},
  };
  for (const auto& [instruction, features] : rows) {
    BuildInstruction(instruction);
    EXPECT_EQ(Names(Json("a.o")["features"]), features) << instruction;
  }
  EXPECT_EQ(Audit("--cpu=sapphirerapids a.o").status, 0);
  EXPECT_EQ(Audit("--cpu=znver5 a.o").status, 1);
}

TEST_F(Cpu, TellsIntelsRecentCpusApart) {
  const struct {
    std::string instruction, has, lacks;
  } rows[] = {
      {"%{vex%} vpdpbusd %%ymm0, %%ymm0, %%ymm0", "alderlake", "icelake-server"},
      {"vpdpbssd %%ymm0, %%ymm0, %%ymm0", "arrowlake", "alderlake"},
      {"%{vex%} vpmadd52luq %%ymm0, %%ymm0, %%ymm0", "sierraforest", "graniterapids"},
      {"tdpfp16ps %%tmm0, %%tmm1, %%tmm2", "graniterapids", "sapphirerapids"},
  };
  for (const auto& [instruction, has, lacks] : rows) {
    Build("a.o", "void f(void) { asm volatile(\"" + instruction + "\" :); }", "-c");
    EXPECT_EQ(Audit("--cpu=" + has + " a.o").status, 0) << instruction;
    EXPECT_EQ(Audit("--cpu=" + lacks + " a.o").status, 1) << instruction;
  }
}

TEST_F(Cpu, ReportsButNeverFailsHarmlessInstructions) {
  BuildInstruction("tzcnt %eax, %eax; endbr64; xgetbv; rdrand %eax; prefetchw (%rax)");
  EXPECT_THAT(Audit("--cpu=x86-64 a.o"),
              Exits(0, "Exempt from --cpu: cet, prefetchw, rdrand, tzcnt, xgetbv"));
}

TEST_F(Cpu, WarnsOfAnExemptInstructionThatNothingChecksFor) {
  BuildInstruction("clwb (%rax); endbr64");
  EXPECT_THAT(Audit("--cpu=x86-64 a.o"), Exits(0, "It uses clwb, and has no CPUID code"));
  BuildInstruction("cpuid; clwb (%rax)");
  EXPECT_THAT(Audit("a.o").out, Not(HasSubstr("Warning")));
}

TEST_F(Cpu, GoesOnAfterAnInstructionThatItDoesNotKnow) {
  BuildInstruction("jz 1f; cmpbexadd %eax, %ecx, (%rdx); 1: vzeroupper");
  EXPECT_THAT(Audit("--cpu=nehalem a.o"), Exits(1, "examined only in part: 1, starting with f."));
  EXPECT_EQ(Json("a.o")["files"][0]["code"]["unexamined_bytes"], 5);
  EXPECT_EQ(Audit("--cpu=x86-64+avx2 a.o").status, 1);
  EXPECT_EQ(Audit("--cpu=x86-64+avx2 --trust-unchecked a.o").status, 0);
}

TEST_F(Cpu, AllowsATemplateByItsName) {
  Build(
      "a.o",
      R"(namespace image { template <class T> unsigned long Sum(T) { asm("vzeroupper"); return 0; } }
                  struct Other {}; template unsigned long image::Sum(Other);)",
      "-c -xc++");
  for (const std::string pattern : {"image::Sum", "image::Sum<Other>", "image::*"}) {
    EXPECT_THAT(Audit("--cpu=x86-64 a.o '--allow=" + pattern + "'"), Exits(0, "1 allowed"))
        << pattern;
  }
  EXPECT_EQ(Audit("--cpu=x86-64 a.o --allow=Other").status, 1);
}

TEST_F(Cpu, WarnsThatLzcntGivesWrongResults) {
  BuildInstruction("lzcnt %eax, %eax");
  EXPECT_THAT(Audit("--cpu=ivybridge a.o"), Exits(1, "wrong results rather than a crash"));
  EXPECT_THAT(Audit("--cpu=haswell a.o").out, Not(HasSubstr("wrong results")));
  EXPECT_EQ(Audit("--cpu 'Ivy_Bridge+LZCNT' a.o").status, 0);
}

TEST_F(Cpu, NamesFunctionsInEveryKindOfFile) {
  Build("wide.o", kWide, "-c -xc++");
  Do(R"(cc -shared wide.o -o a.so; llvm-ar rcT thin.a wide.o; llvm-ar rc --format=bsd bsd.a wide.o
        cp wide.o a_rather_long_member_name.o; llvm-ar rc gnu.a a_rather*)");
  for (const std::string file : {"wide.o", "a.so", "thin.a", "bsd.a", "gnu.a"}) {
    const Result result = Audit("--cpu=ivybridge " + file);
    EXPECT_THAT(result, Exits(1, "avx2 [FAILS] in 1 function:\n    image::Blur(int)"));
    EXPECT_THAT(result, Exits(1, "CPUs: x86-64-v3, haswell, bdver4, znver1, and later ones"));
  }
  EXPECT_THAT(Audit("gnu.a"), Exits(0, "Blur(int) in a_rather_long_member_name.o"));
}

TEST_F(Cpu, FindsCodeWithoutSymbolsOrUnwindTables) {
  const std::string source = kWide + std::string("int main() { image::Blur(1); }");
  Build("stripped", source, "-s -xc++");
  Build("bare", source, "-s -fno-exceptions -fno-asynchronous-unwind-tables -xc++");
  Do("llvm-objcopy --strip-sections stripped headless");
  for (const std::string file : {"stripped", "bare", "headless"}) {
    EXPECT_THAT(Audit("--cpu=ivybridge " + file), Exits(1, "in 1 function:\n    0x")) << file;
  }
}

TEST_F(Cpu, TakesNoDataForCodeAndSaysSo) {
  // The table starts with the bytes of VZEROUPPER.
  Build("a.so", R"(asm(".text; table: .byte 0xc5, 0xf8, 0x77, 0x06; .fill 996, 1, 0x42");
                   void f(void) {})",
        "-shared -s");
  EXPECT_THAT(Audit("--cpu=x86-64 a.so"), Exits(0, "were not examined"));
  EXPECT_GE(Json("a.so")["files"][0]["code"]["unexamined_bytes"], 1000);
}

TEST_F(Cpu, TellsWhatAFileNeedsFromWhatItMayUse) {
  Build("ifunc.so",
        R"(__attribute__((target_clones("avx2", "default"))) float f(float x) { return x + x; })",
        "-shared");
  EXPECT_THAT(Audit("ifunc.so"), Exits(0, "CPUs: any x86-64; may use more.\n"));
  EXPECT_THAT(Audit("ifunc.so"), Exits(0, "  May use avx:\n    1 function chosen by an IFUNC"));
  EXPECT_THAT(Audit("--cpu=k8 ifunc.so"), Exits(1, "Pass --trust-dispatch"));
  Build("plain.so", kWide, "-shared -xc++");
  EXPECT_THAT(Audit("plain.so"), Exits(0, "  Needs avx2\n"));
}

TEST_F(Cpu, NamesTheLaterCpusThatLackAFeature) {
  BuildInstruction("vfmaddps %xmm0, %xmm0, %xmm0, %xmm0");
  EXPECT_THAT(Audit("a.o"), Exits(0, "and later ones except znver1"));
  BuildInstruction("vaddps %zmm0, %zmm0, %zmm0");
  EXPECT_THAT(Audit("a.o"), Exits(0, "from Alder Lake on"));
}

TEST_F(Cpu, ReadsTheNotesThatPatchelfHasMoved) {
  const std::string patch = R"(
      $TEST_SRCDIR/marchkit_patchelf/bin/patchelf --set-rpath /opt/$(seq -s _ 2000) --add-needed libm.so.6 moved)";
  for (const std::string file :
       {"core/libmarchkit.so", "tests/toolchain/runtime/guarded_haswell"}) {
    Do("install $TEST_SRCDIR/marchkit/" + file + " moved");
    const nlohmann::json before = Json("moved")["files"][0];
    Do(patch);
    const nlohmann::json after = Json("moved")["files"][0];
    for (const char* key : {"code", "features", "demands"})
      EXPECT_EQ(after[key], before[key]) << file;
  }
}

TEST_F(Cpu, TakesNamesFromADebugFile) {
  Build("a.so",
        R"(static __attribute__((noinline)) void sum_avx2(void) { asm volatile("vzeroupper"); }
         void f(void) { sum_avx2(); })",
        "-shared");
  Do("llvm-objcopy --only-keep-debug a.so a.debug; llvm-objcopy --strip-all "
     "--add-gnu-debuglink=a.debug a.so");
  EXPECT_THAT(Audit("--cpu=x86-64 '--allow=*_avx2' a.so"), Exits(0, "sum_avx2 (allowed)"));
  Do("echo >> a.debug");
  EXPECT_EQ(Audit("--cpu=x86-64 '--allow=*_avx2' a.so").status, 1);
}

TEST_F(Cpu, HoldsAFileToWhatItsGuardDemands) {
  const std::string file = " $TEST_SRCDIR/marchkit/tests/toolchain/runtime/guarded_haswell";
  EXPECT_THAT(Audit("--cpu=x86-64-v3 '--allow=*'" + file), Exits(1, "needs pclmul\n"));
  EXPECT_THAT(Audit("--cpu=znver1" + file), Exits(0, "Its start-up guard refuses"));
  EXPECT_EQ(Json(file)["files"][0]["code"]["has_cpuid"], false);
}

TEST_F(Cpu, HoldsAFileToTheLevelThatTheLoaderDemands) {
  Build("a.so", R"(asm(".section .note.level, \"a\", @note; .balign 8; .long 4, 16, 5;"
                       ".asciz \"GNU\"; .long 0xc0008002, 4, 3, 0; .text");)",
        "-shared");
  EXPECT_THAT(Audit("--cpu=core2 a.so"), Exits(1, "without the features of x86-64-v2"));
}

TEST_F(Cpu, MarksWhatIsCertainToRun) {
  EXPECT_TRUE(IsCertain("int main() { image::Blur(1); }"));
  EXPECT_TRUE(IsCertain("int main() { image::Blur(1); }", "-s -no-pie -fno-PIC"));
  EXPECT_TRUE(IsCertain("int main() { while (choice) choice = 0; image::Blur(1); }"));
  EXPECT_TRUE(IsCertain("int global = (image::Blur(1), 0);", "-shared -s"));
  EXPECT_TRUE(IsCertain("int global = (image::Blur(1), 0); int main() {}", "-static -pthread"));
  EXPECT_FALSE(IsCertain("int main() {}"));
  EXPECT_FALSE(IsCertain("int main() { if (choice) image::Blur(1); }"));
  EXPECT_FALSE(
      IsCertain("#include <stdlib.h>\nint main() { if (choice) exit(1); image::Blur(1); }", "-O0"));
  EXPECT_FALSE(IsCertain("void (*f)(int) = image::Blur; int main() { f(1); }"));
}

TEST_F(Cpu, LetsAllowedFunctionsPass) {
  Build("a.so", kWide, "-shared -xc++");
  for (const std::string pattern :
       {"image::Blur", "image::*", "image::Blur(int)", "_ZN5image4BlurEi"}) {
    EXPECT_THAT(Audit("--cpu=x86-64 a.so '--allow=" + pattern + "'"), Exits(0, "(allowed)"))
        << pattern;
  }
  const std::string address = Json("a.so")["files"][0]["features"][0]["functions"][0]["address"];
  EXPECT_EQ(Audit("--cpu=x86-64 a.so --allow=" + address).status, 0);
  EXPECT_THAT(Audit("--cpu=x86-64 a.so --allow=image::Blu"),
              Exits(1, "'image::Blu' matches no function"));
}

TEST_F(Cpu, ReadsAnAllowListAsEditorsLeaveIt) {
  Build("a.so", kWide, "-shared -xc++");
  WriteFile(folder_ + "/list",
            "\xef\xbb\xbf  image::Blur\t# dispatched\r\n\r\n# a note\r\nstale{lambda#1}");
  const nlohmann::json json = Json("--cpu=x86-64 --allow-file=list a.so");
  EXPECT_EQ(json["ok"], true);
  EXPECT_EQ(Names(json["unused_patterns"]), Names{"stale{lambda#1}"});
  EXPECT_THAT(Audit("--allow-file=a.so a.so"), Exits(2, "allow-list a.so: not UTF-8 text"));
  EXPECT_THAT(Audit("--allow-file=none a.so"), Exits(2, "allow-list none: No such file"));
}

TEST_F(Cpu, CutsLongListsUnlessAsked) {
  std::string source;
  for (const char letter : std::string("abcdefgh")) {
    source += std::string("int f_") + letter + "(int x) { return __builtin_popcount(x); }";
  }
  Build("a.o", source, "-c -mpopcnt");
  EXPECT_THAT(Audit("a.o"), Exits(0, "    f_c\n    and 5 more\n"));
  EXPECT_THAT(Audit("--all a.o"), Exits(0, "    f_h\n"));
  EXPECT_EQ(Json("a.o")["files"][0]["features"][0]["functions"].size(), 8u);
}

}  // namespace
}  // namespace marchkit::test
