// Prints the widest vectors that it was compiled for.

#include <stdio.h>

int main(void) {
#if defined(__AVX512F__)
  puts("avx512f");
#elif defined(__SSE3__)
  puts("above the baseline");
#else
  puts("baseline");
#endif
  return 0;
}
