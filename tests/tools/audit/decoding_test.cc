// Data inside a function raises no alarm, and hides no instruction.

#include <string>
#include <utility>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/tools/audit/workbench.h"

namespace marchkit::test {
namespace {

// Each is the body of a function. NOISE is data that reads as an AVX2 instruction, and CODE is a
// place that runs.
constexpr const char* kBodies[] = {
    "jmp 1f; NOISE; 1: CODE; ret",
    "call g@PLT; jmp 1f; NOISE; 1: CODE; ret",
    "jmp 1f; .byte 0xb8; 1: CODE; ret",
    "mov 1f(%rip), %eax; CODE; ret; 1: NOISE; ret",
    "lea 1f(%rip), %rax; mov (%rax,%rdi,4), %eax; CODE; ret; 1: NOISE; ret",
    "call 1f; NOISE; .byte 6; 1: pop %rax; CODE; ret",
    // The handlers of an interpreter.
    "lea 1f(%rip), %rax; test %edi, %edi; jz 3f; lea 2f(%rip), %rax; 3: jmp *%rax; NOISE; 1: ret; "
    ".long 0xb8909090; 2: CODE; ret",
    // A switch with its table among its cases, and one with data before a case.
    "lea 1f(%rip), %rdx; movslq (%rdx,%rdi,4), %rax; add %rdx, %rax; jmp *%rax; 1: .long 2f - 1b, "
    "3f - 1b; 2: ret; 3: CODE; ret",
    "lea 1f(%rip), %rdx; movslq (%rdx,%rdi,4), %rax; add %rdx, %rax; jmp *%rax; 2: ret; .byte 6, "
    "6; 3: CODE; ret;"
    ".section .rodata; 1: .long 2b - 1b, 3b - 1b; .text",
    // Code that only another function leads to.
    "jmp 2f; 1: CODE; 2: ret; .size f, . - f; .cfi_endproc; .globl h; h: .cfi_startproc; jmp 1b; "
    ".set f_is_sized, 1",
};

using Decoding = Workbench;

TEST_F(Decoding, FollowsControlFlow) {
  for (const std::string body : kBodies) {
    WriteFile(folder_ + "/f.S",
              "#define NOISE .long 0xc0effdc5\n.globl f; .type f, @function; f: .cfi_startproc;" +
                  body + "; .cfi_endproc\n.ifndef f_is_sized\n.size f, . - f\n.endif\n");
    Do("cc -shared -s f.S -DCODE=nop -o plain.so; cc -shared -s f.S '-DCODE=vpaddd %ymm1, %ymm1, "
       "%ymm1' -o wide.so");
    EXPECT_THAT(Audit("--cpu=x86-64 plain.so"), Exits(0, "PASS")) << body;
    EXPECT_THAT(Audit("--cpu=x86-64 wide.so"), Exits(1, "needs avx2")) << body;
  }
}

TEST_F(Decoding, FindsTheHandlerOfAnException) {
  Build("a.so",
        R"(void g(); void f() { try { g(); } catch (...) { asm volatile("vzeroupper"); } })",
        "-shared -s -xc++");
  EXPECT_THAT(Audit("--cpu=x86-64 a.so"), Exits(1, "needs avx"));
}

TEST_F(Decoding, FindsCodeWithoutBoundsBehindData) {
  Build(
      "a.so",
      R"(asm(".text; .byte 6, 6; hidden: vzeroupper; ret; .byte 6"); void hidden(void); void f(void) { hidden(); })",
      "-shared -s");
  EXPECT_THAT(Audit("--cpu=x86-64 a.so"), Exits(1, "needs avx"));
}

TEST_F(Decoding, DoesNotPassWhatItCannotCheck) {
  Build("apx.so", "long f(long a, long b) { return a - b; }", "-shared -mapxf");
  Build("packed", "int main(void) {}");
  Do(R"(llvm-objcopy --strip-sections packed; printf 'UPX!' >> packed
        echo 'void f(void) {}' | clang --target=i386-linux-gnu -c -xc - -o i386.o)");
  const std::pair<std::string, std::string> rows[] = {{"apx.so", "code that could not be decoded"},
                                                      {"packed", "a packed program"},
                                                      {"i386.o", "i386 code"}};
  for (const auto& [file, reason] : rows) {
    const Result result = Audit("--cpu=x86-64 " + file);
    EXPECT_THAT(result, Exits(1, "FAIL --cpu=x86-64: not checked for " + reason));
    EXPECT_THAT(result, Exits(1, "pass --trust-unchecked"));
    EXPECT_THAT(result.out, testing::Not(testing::HasSubstr("CPUs: any")));
    EXPECT_THAT(Audit("--cpu=x86-64 --trust-unchecked " + file),
                Exits(0, "on trust for " + reason));
    EXPECT_EQ(Json("--cpu=x86-64 " + file)["files"][0]["unchecked"][0], reason);
  }
}

}  // namespace
}  // namespace marchkit::test
