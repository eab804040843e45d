// Usage: load LIBRARY

#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char** argv) {
  void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
  if (!library) return 1;
  printf("%d\n", ((int (*)(void))dlsym(library, "answer"))());
}
