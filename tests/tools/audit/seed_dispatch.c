// A library with each kind of dispatch, for the fuzzer to start from.

#include <cpuid.h>

static int level;
static int (*chosen)(int);

__attribute__((target("popcnt"), noinline)) static int Fast(int x) { return __builtin_popcount(x); }
static int Slow(int x) { return x & 1; }

static int Ask(void) {
  unsigned a, b, c, d;
  __cpuid(1, a, b, c, d);
  return (c & bit_POPCNT) != 0;
}

__attribute__((constructor)) static void Start(void) {
  level = Ask();
  chosen = level ? Fast : Slow;
}

__attribute__((used)) static int (*Resolve(void))(int) { return Ask() ? Fast : Slow; }
int ByIfunc(int x) __attribute__((ifunc("Resolve")));

int BySwitch(int x) {
  __asm__ volatile("jmp 1f; .long 0xc0effdc5; 1:");
  switch (x) {
    case 0:
      return level ? Fast(x + 7) : 0;
    case 1:
      return chosen(x);
    case 2:
      return ByIfunc(x);
    case 3:
      return level;
    default:
      return 0;
  }
}
