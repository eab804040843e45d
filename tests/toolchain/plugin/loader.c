// Usage: loader LIBRARY...
//
// Opens the libraries, and calls `run` in the last.

#include <dlfcn.h>
#include <stdio.h>

int host_number(void) { return 40; }

int main(int argc, char** argv) {
  void* library = NULL;
  for (int i = 1; i < argc; ++i) {
    library = dlopen(argv[i], RTLD_NOW | (i + 1 < argc ? RTLD_GLOBAL : RTLD_LOCAL));
    if (!library) return puts(dlerror()), 1;
  }
  return ((int (*)(void))dlsym(library, "run"))();
}
