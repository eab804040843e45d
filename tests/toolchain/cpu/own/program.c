// Prints which variant runs. As a test, it passes if that is the one named in its argument.

#include <stdio.h>
#include <string.h>

const char* Variant(void);

int main(int argc, char** argv) {
  puts(Variant());
  return argc > 1 && strcmp(argv[1], Variant()) != 0;
}
