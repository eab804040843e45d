#include <gnu/libc-version.h>

#include <cstdio>
#include <string>

#define QUOTED(word) #word
#define TEXT(macro) QUOTED(macro)

int main() {
  std::printf("%s CPU, %d-bit vectors, %s glibc, %zu-byte strings, on glibc %s\n", TEXT(CPU),
              VECTOR_BITS, TEXT(ERA), sizeof(std::string), gnu_get_libc_version());
}
