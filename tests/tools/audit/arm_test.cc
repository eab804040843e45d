// Holds the verdicts on Arm code against what it does on QEMU's models of the CPUs.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/tools/audit/workbench.h"

namespace marchkit::test {
namespace {

constexpr int kIllegalInstruction = 128 + 4;

class Arm : public Workbench {
 protected:
  void BuildForArm(const std::string& name, const std::string& source, const std::string& flags) {
    WriteFile(folder_ + "/source.c", source);
    Do(R"sh(sysroot="$TEST_SRCDIR/marchkit_sysroot_aarch64-2.17"
clang --target=aarch64-linux-gnu --sysroot="$sysroot" --gcc-install-dir="$(echo "$sysroot"/lib/gcc/*/*)" \
  -static-libgcc -fuse-ld=lld -w -O1 -fPIC source.c -o )sh" +
       name + " " + flags);
  }

  bool Runs(const std::string& cpu) {
    const int status = Execute({Path("emulate"), "--cpu=" + cpu, folder_ + "/program"}).status;
    EXPECT_THAT(status, testing::AnyOf(0, kIllegalInstruction));
    return status == 0;
  }
};

std::string Running(const std::string& assembly) {
  return R"(long memory[64]; int main() { register long* x0 asm("x0") = memory;
    asm volatile(".arch armv9.4-a+fp16fml+sha3+sme\n)" +
         assembly + R"(" :: "r"(x0) : "x1", "x2", "memory"); })";
}

TEST_F(Arm, PassesForEachCpuExactlyWhatRunsThere) {
  for (const auto& [assembly, feature] : {
           std::pair("crc32b w1, w1, w1", "crc32"),
           {"ldadd x1, x1, [x0]", "lse"},
           {"ldapr x1, [x0]", "rcpc"},
           {"sqrdmlah v0.4s, v0.4s, v0.4s", "rdm"},
           {"fadd h0, h0, h0", "fp16"},
           {"sdot v0.4s, v0.16b, v0.16b", "dotprod"},
           {"ldapur x1, [x0, 8]", "rcpc2"},
           {"fjcvtzs w1, d0", "jscvt"},
           {"smmla v0.4s, v0.16b, v0.16b", "i8mm"},
           {"cntd x0", "sve"},
           {"frint32z s0, s0", "frint"},
           {"eorbt z0.b, z0.b, z0.b", "sve2"},
           {"abs x1, x1", "cssc"},
           {"smstart; smstop", "sme"},
       }) {
    SCOPED_TRACE(assembly);
    BuildForArm("program", Running(assembly), "-s");
    EXPECT_EQ(Json("program")["needed_features"], nlohmann::json::array({feature}));
    EXPECT_THAT(Audit("program"), Exits(0, "(certain to run)"));
    for (const std::string cpu : {"cortex-a72", "neoverse-n1", "neoverse-v1", "neoverse-n2"}) {
      EXPECT_EQ(Audit("--cpu=" + cpu + " program").status, Runs(cpu) ? 0 : 1) << cpu;
    }
  }
}

TEST_F(Arm, PassesHintsOutlineAtomicsAndTheUnwinder) {
  BuildForArm(
      "program", R"(_Atomic int count; _Atomic __int128 wide;
      int main() { __int128 old = 0;
        __c11_atomic_compare_exchange_strong(&wide, &old, 1, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
        asm volatile("hint 100; xpaclri" ::: "x30"); return count++; })",
      "-s -pthread -moutline-atomics -mbranch-protection=standard -Wl,-u,_Unwind_RaiseException");
  EXPECT_THAT(Run("llvm-objdump -d program | grep -E -c 'casp|ldadd|cntd|paciasp'"), Exits(0, ""));
  EXPECT_TRUE(Runs("armv8-a"));
  EXPECT_THAT(Audit("--cpu=ARMv8_a --abi=baseline program"), Exits(0, "CPUs: any armv8-a.\n"));
}

TEST_F(Arm, DataRaisesNoAlarmAndHidesNothing) {
  // As data, ldadd x1, x1, [x0] and a return.
  const std::string data = ".word 0xf8210001, 0xd65f03c0; ";
  for (const std::string flags : {"-c", "-s"}) {
    for (const std::string use : {"ldr x1, 1f; ", "adr x1, 1f; ldr x1, [x1]; "}) {
      const std::string start = use + "b 2f; 1: " + data + "2: ";
      BuildForArm("program", Running(start), flags);
      EXPECT_THAT(Audit("--cpu=armv8-a program"), Exits(0, "PASS")) << flags << use;
      BuildForArm("program", Running(start + "fadd h0, h0, h0"), flags);
      EXPECT_THAT(Audit("--cpu=armv8-a program"), Exits(1, "needs fp16\n")) << flags << use;
    }
  }
}

TEST_F(Arm, ACpuOfAnotherArchitectureChecksNothing) {
  BuildForArm("program", Running("ldadd x1, x1, [x0]"), "");
  Build("other", "int main() {}");
  EXPECT_THAT(Audit("--cpu=haswell program"), Exits(1, "--cpu=haswell is for x86-64"));
  EXPECT_THAT(Audit("--cpu=haswell program"), Exits(1, "To do: Audit each architecture's files"));
  EXPECT_THAT(Audit("--cpu=neoverse-n1 program other"), Exits(1, "not checked for x86-64 code"));
  EXPECT_THAT(Audit("--cpu=armv8-a+lse program"), Exits(0, "CPUs: neoverse-n1, and later"));
  EXPECT_THAT(Audit("program other"), Exits(0, "CPUs: any x86-64.\n  This leaves out 1 file"));
}

constexpr char kParts[] = R"(
#include <sys/auxv.h>
#define APART __attribute__((noinline))
volatile int input = 1;
APART static int Wide(int x) { asm volatile(".inst 0x4e809400"); return x; }  // sdot
APART static int Plain(int x) { asm volatile("nop"); return x; }
static inline int Has(void) { return getauxval(AT_HWCAP) >> 20 & 1; }
)";

TEST_F(Arm, PassesOnTrustExactlyWhatRuns) {
  for (const auto& [guard, source] : {
           std::pair("branch", "int main() { return Has() ? Wide(0) : Plain(0); }"),
           {"branch", R"(static int level;
               __attribute__((constructor)) static void Ask() { if (input && Has()) level = 2; }
               APART int Level() { return level; }
               int main() { return Level() > 1 ? Wide(0) : Plain(0); })"},
           {"pointer", R"(int (*volatile chosen)(int);
               __attribute__((constructor)) static void Choose() { chosen = Has() ? Wide : Plain; }
               int main() { return chosen(0); })"},
           {"pointer",
            "int (*table[])(int) = {Plain, Wide}; int main() { return table[Has()](0); }"},
           {"ifunc", R"(static void* Resolve(long hwcap) { return hwcap >> 20 & 1 ? Wide : Plain; }
               int f(int) __attribute__((ifunc("Resolve"))); int main() { return f(0); })"},
           {"", "int main() { return input ? Wide(0) : Plain(0); }"},
           {"", R"(volatile int neighbour, has;
               __attribute__((constructor)) static void Ask() { has = Has(); }
               int main() { return neighbour ? Plain(0) : Wide(0); })"},
           {"", R"(int (*volatile chosen)(int);
               __attribute__((constructor)) static void Choose() { chosen = Has() ? Wide : Plain; }
               APART static int Call() { return chosen(input); }
               int main() { return Call() ? Wide(0) : Plain(0); })"},
           {"", "int main() { return getauxval(AT_PAGESZ) ? Wide(0) : Plain(0); }"},
           {"", "int main() { if (Has()) input = 2; return Wide(0); }"},
           {"", "int main() { return Has() ? Wide(input) - 1 : Plain(Wide(0)); }"},
           {"", R"(APART int Both(int x) { return Has() ? Wide(x) : Plain(x); }
               int (*volatile other)(int) = Wide; APART int Call() { return other(0); }
               int main() { return Both(0) + Call(); })"},
       }) {
    for (const std::string flags : {"-O0 -pie", "-O2 -pie", "-O2 -no-pie -fno-PIC"}) {
      SCOPED_TRACE(source + flags);
      BuildForArm("program", kParts + std::string(source), "-s " + flags);
      const bool runs = Runs("cortex-a72");
      EXPECT_EQ(runs, *guard != '\0');
      EXPECT_EQ(Audit("--cpu=cortex-a72 --trust-dispatch program").status, runs ? 0 : 1);
      EXPECT_EQ(Audit("--cpu=cortex-a72 program").status, 1);
      if (runs)
        EXPECT_EQ(Json("program")["files"][0]["features"][0]["functions"][0]["guard"], guard);
    }
  }
}

}  // namespace
}  // namespace marchkit::test
