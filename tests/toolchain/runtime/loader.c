// Loads the libraries that its arguments name.

#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    if (!dlopen(argv[i], RTLD_NOW)) return puts(dlerror());
  }
  return 0;
}
