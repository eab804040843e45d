#include <stdio.h>

int main(void) { printf("Built by Clang %d for %d-bit vectors\n", __clang_major__, VECTOR_BITS); }
