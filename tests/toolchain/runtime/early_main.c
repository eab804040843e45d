// Has an entry of its own in .preinit_array, which the guard must still precede.

#include <stdio.h>

static volatile float half = 0.5f;

static void earliest(void) { half += half; }

__attribute__((used, section(".preinit_array"))) static void (*entry)(void) = earliest;

int main(void) { return printf("main %g\n", half) < 0; }
