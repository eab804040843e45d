// Loads a libmarchkit.so as a plug-in's host would, and adds two numbers with it.

#include <dlfcn.h>
#include <stdio.h>

#include "marchkit.h"

int main(int argc, char** argv) {
  void* library = dlopen(argv[argc - 1], RTLD_NOW);
  if (!library) return puts(dlerror());
  __typeof__(&marchkit_reduce) reduce = NULL;
  *(void**)&reduce = dlsym(library, "marchkit_reduce");
  const float a = 1.5f;
  const float b = 2.25f;
  const void* inputs[] = {&a, &b};
  float sum = 0;
  const marchkit_status status = reduce(MARCHKIT_SUM, MARCHKIT_F32, &sum, inputs, 2, 1);
  printf("%g\n", sum);
  return status;
}
