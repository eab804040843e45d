// Holds the verdict of --trust-dispatch against what the program does on an emulated CPU without
// AVX.

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/tools/audit/workbench.h"

namespace marchkit::test {
namespace {

constexpr char kParts[] = R"(
#include <cpuid.h>
#define APART __attribute__((noinline))
volatile int input = 1;
APART static int Wide(int x) { asm volatile("vpaddd %ymm0, %ymm0, %ymm0"); return x; }
APART static int AlsoWide(int x) { asm volatile("vpsubd %ymm0, %ymm0, %ymm0"); return x; }
APART static int Plain(int x) { asm volatile("nop"); return x; }
static inline int HasAvx(void) { unsigned a, b, c, d; __cpuid(1, a, b, c, d); return c >> 28 & 1; }
)";

struct Case {
  const char* name;
  const char* guard;  // Null for a program that crashes.
  const char* source;
};

constexpr Case kCases[] = {
    {"Branch", "branch", "int main() { return HasAvx() ? Wide(0) : Plain(0); }"},
    {"Builtin", "branch",
     R"(int main() { return __builtin_cpu_supports("avx2") ? Wide(0) : Plain(0); })"},
    {"FeatureWord", "branch", R"(static int level;
        __attribute__((constructor)) static void Ask() { if (input && HasAvx()) level = 2; }
        int main() { return level > 1 && input ? Wide(0) : Plain(0); })"},
    {"MemberAndArgument", "branch",
     R"(struct Context { char name[100]; int fast; }; void* malloc(unsigned long);
        APART struct Context* New() { struct Context* c = malloc(sizeof *c); c->fast = HasAvx(); return c; }
        APART int Inner(int x, int fast) { return fast ? Wide(x) : Plain(x); }
        APART int Outer(struct Context* c) { return Inner(input - 1, c->fast); }
        int main() { return Outer(New()); })"},
    {"Pointer", "pointer", R"(int (*volatile chosen)(int);
        __attribute__((constructor)) static void Choose() { chosen = HasAvx() ? Wide : Plain; }
        int main() { return chosen(0); })"},
    {"Table", "pointer", R"(int (*table[])(int) = {Plain, Wide};
        int main() { return table[HasAvx()](0); })"},
    {"Chooser", "pointer", R"(typedef int (*F)(int);
        APART F Pick(F old, F new) { return HasAvx() ? new : old; }
        int main() { return Pick(Plain, Wide)(0); })"},
    {"RowsWithMasks", "pointer",
     R"(struct { int needs; int (*f)(int); } rows[] = {{1, Wide}, {0, Plain}};
        int main() { int has = HasAvx();
          for (int i = input - 1;; ++i) if ((rows[i].needs & has) == rows[i].needs) return rows[i].f(0); })"},
    {"Ifunc", "ifunc", R"(static void* Resolve(void) { return HasAvx() ? Wide : Plain; }
        int f(int) __attribute__((ifunc("Resolve"))); int main() { return f(0); })"},
    {"NoCheck", nullptr, "int main() { return input ? Wide(0) : Plain(0); }"},
    {"AnswerIsOnlyKept", nullptr,
     "volatile int kept; int main() { kept = HasAvx(); return input ? Wide(0) : Plain(0); }"},
    {"AfterTheCheck", nullptr,
     "int main() { if (!HasAvx()) Plain(input); return input ? Wide(0) : 0; }"},
    {"AnotherWayIn", nullptr,
     "int main() { if (HasAvx()) Wide(input); return input ? Wide(0) : 0; }"},
    {"AnotherFunction", nullptr,
     "int main() { HasAvx() ? Wide(input) : Plain(input); return input ? AlsoWide(0) : 0; }"},
    {"WideFallback", nullptr, "int main() { return HasAvx() ? Wide(0) : AlsoWide(0); }"},
    {"WideFallbackByPointer", nullptr, R"(int (*volatile chosen)(int);
        int main() { chosen = HasAvx() ? Wide : AlsoWide; return chosen(0); })"},
    {"WideFallbackByIfunc", nullptr,
     R"(static void* Resolve(void) { return HasAvx() ? Wide : AlsoWide; }
        int f(int) __attribute__((ifunc("Resolve"))); int main() { return f(0); })"},
    {"WideFallbackInATable", nullptr, R"(int (*table[])(int) = {AlsoWide, Wide};
        int main() { return table[HasAvx()](0); })"},
    {"WideInBothTables", nullptr,
     R"(struct Ops { int (*a)(int), (*b)(int); } fast = {Wide, AlsoWide}, slow = {Plain, AlsoWide};
        struct Ops* volatile ops; int main() { ops = HasAvx() ? &fast : &slow; return ops->b(0); })"},
    {"FallbackWithAnotherFeature", nullptr, R"(
        APART static int Shift(int x) { asm volatile("shlx %eax, %eax, %eax"); return x; }
        int main() { return HasAvx() ? Wide(0) : Shift(0); })"},
    {"ForgottenCheckBeforeASizeTest", nullptr, R"(
        APART static int Sum(int n) { if (n > 7) asm volatile("vpaddd %ymm0, %ymm0, %ymm0"); return 0; }
        APART int Careful(int n) { return HasAvx() ? Sum(n) : Plain(n); }
        int main(int n, char** v) { Careful(n); return Sum(n * 64); })"},
    {"ValueKeptAcrossCpuid", nullptr, R"(int printf(const char*, ...);
        int main(int n, char** v) { printf("%d", HasAvx()); return n < 2 ? Wide(0) : 0; })"},
    {"Callback", nullptr, R"(int (*volatile callback)(int);
        int main() { callback = AlsoWide; HasAvx() ? Wide(input) : Plain(input); return callback(0); })"},
};

class Dispatch : public Workbench, public testing::WithParamInterface<Case> {};

TEST_P(Dispatch, PassesOnTrustExactlyWhatRuns) {
  const auto& [name, guard, source] = GetParam();
  for (const std::string flags : {"-O0 -pie", "-O2 -pie", "-O2 -no-pie -fno-PIC"}) {
    SCOPED_TRACE(flags);
    Build("program", kParts + std::string(source), "-s " + flags);
    const bool runs = Execute({Path("emulate"), "--cpu=nehalem", folder_ + "/program"}).status == 0;
    ASSERT_EQ(runs, guard != nullptr);
    EXPECT_THAT(Audit("--cpu=nehalem --trust-dispatch program"),
                Exits(runs ? 0 : 1, runs ? "CPUs: any x86-64; may use more" : "  Needs "));
    EXPECT_EQ(Audit("--cpu=nehalem program").status, 1);
    if (!runs) continue;
    const nlohmann::json json = Json("program");
    EXPECT_TRUE(json["needed_features"].empty());
    EXPECT_EQ(json["files"][0]["features"][0]["functions"][0]["guard"], guard);
  }
}

INSTANTIATE_TEST_SUITE_P(, Dispatch, testing::ValuesIn(kCases),
                         [](const auto& row) { return row.param.name; });

using Library = Workbench;

TEST_F(Library, NeedsWhatItExportsUnlessItsNameLeavesThatToTheCaller) {
  const std::string source = kParts + std::string(
                                          "int sum(int x) { return HasAvx() ? Wide(x) : Plain(x); "
                                          "} int NAME(int x) { return AlsoWide(x); }");
  Build("a.so", source, "-shared -s -DNAME=blur");
  EXPECT_THAT(Audit("--cpu=nehalem --trust-dispatch a.so"), Exits(1, "needs avx2"));
  Build("a.so", source, "-shared -s -DNAME=blur_avx2");
  EXPECT_THAT(Audit("--cpu=nehalem --trust-dispatch a.so"), Exits(0, "whose caller has to check"));
}

TEST_F(Library, ThatIsBuiltForANewCpuNeedsItWhateverCpuidItHolds) {
  Build("a.so",
        "#include <random>\nunsigned Seed() { return std::random_device()(); }\nfloat Twice(float "
        "x) { return x + x; }",
        "-shared -s -mavx2 -Wl,--exclude-libs,ALL -xc++ "
        "-Wl,--whole-archive,$gcc/libstdc++.a,--no-whole-archive,--gc-sections");
  EXPECT_EQ(Json("a.so")["files"][0]["code"]["has_cpuid"], true);
  EXPECT_THAT(Audit("--cpu=nehalem --trust-dispatch a.so"), Exits(1, "  Needs avx\n"));
}

TEST_F(Library, GuardsAHandlerOnlyIfItGuardsTheCallThatThrows) {
  const std::string start = kParts + std::string("void g(); int sum(int x) { ");
  const std::string handled = "try { g(); } catch (...) { return AlsoWide(x); }";
  Build("a.so", start + "if (HasAvx()) x = Wide(x);" + handled + "return x; }", "-shared -s -xc++");
  EXPECT_THAT(Audit("--cpu=nehalem --trust-dispatch a.so"), Exits(1, "needs avx2"));
  Build("a.so", start + "if (HasAvx()) " + handled + "return x; }", "-shared -s -xc++");
  EXPECT_THAT(Audit("--cpu=nehalem --trust-dispatch a.so"), Exits(0, "PASS"));
}

TEST_F(Library, MayHoldUndecodedCodeBehindACheck) {
  Build("a.so", kParts + std::string(R"c(
      APART static int New(int x) { asm volatile("cmpbexadd %eax, %ecx, (%rdx)"); return x; }
      int sum(int x) { return HasAvx() ? New(x) : Plain(x); })c"),
        "-shared -s");
  EXPECT_THAT(Audit("--cpu=nehalem a.so"),
              Exits(1, "not checked for code that could not be decoded"));
  EXPECT_THAT(Audit("--cpu=nehalem --trust-dispatch a.so"), Exits(0, "PASS"));
}

}  // namespace
}  // namespace marchkit::test
