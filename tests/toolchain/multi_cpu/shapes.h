// Used both by the variants and by baseline code.

#ifndef MARCHKIT_TESTS_TOOLCHAIN_MULTI_CPU_SHAPES_H_
#define MARCHKIT_TESTS_TOOLCHAIN_MULTI_CPU_SHAPES_H_

#include <string>

#if defined(__AVX2__)
#define COMPILED_FOR "avx2"
#elif defined(__AVX__)
#define COMPILED_FOR "avx"
#else
#define COMPILED_FOR "baseline"
#endif

[[gnu::noinline]] inline std::string InlineFunction() { return COMPILED_FOR; }

template <typename T>
[[gnu::noinline]] T Template() {
  return COMPILED_FOR;
}

struct Shape {
  virtual ~Shape() = default;
  virtual std::string Virtual() const { return COMPILED_FOR; }
};

inline std::string (*inline_pointer)() = InlineFunction;
inline int inline_variable = 0;
inline thread_local int inline_thread_local = 0;

inline int& LocalStatic() {
  static int* const count = new int(0);
  return *count;
}

// Its size depends on the CPU, so one copy cannot serve all.
inline constexpr char kInlineConstant[] = COMPILED_FOR;

extern "C" {
void Describe(std::string* out);
void Count();
Shape* MakeShape();
void Throw();
double AddUp(long a, long b, long c, long d, long e, long f, long on_stack, int count, ...);
// Defined by the program, and called by the variant's initialiser.
void Record(const char* event);
}

#endif  // MARCHKIT_TESTS_TOOLCHAIN_MULTI_CPU_SHAPES_H_
