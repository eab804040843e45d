// glibc has had getentropy since 2.25.

#include <stdio.h>
#include <unistd.h>

int main(void) {
  char byte;
  printf("%d with 2.%d\n", getentropy(&byte, 1), __GLIBC_MINOR__);
}
