// Overruns a buffer on the stack by the length of its argument.

#include <stdio.h>

__attribute__((noinline)) static void copy(volatile char* to, const char* from) {
  while ((*to++ = *from++)) {
  }
}

int main(int argc, char** argv) {
  char buffer[8];
  copy(buffer, argv[argc - 1]);
  return puts(buffer) < 0;
}
