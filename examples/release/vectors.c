#include <stdio.h>

#if defined(__AVX512F__)
#define VECTORS "AVX-512"
#elif defined(__AVX2__)
#define VECTORS "AVX2"
#else
#define VECTORS "SSE2"
#endif

int main(void) {
  puts("This build uses " VECTORS ".");
  return 0;
}
