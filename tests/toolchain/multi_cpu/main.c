// Reports from the code that is linked in, or from a library that it loads.

#include <dlfcn.h>
#include <stdio.h>

__attribute__((weak)) void Report(void);

int main(int argc, char** argv) {
  void (*report)(void) = Report;
  if (argc > 1) {
    void* library = dlopen(argv[1], RTLD_NOW);
    if (!library) return puts(dlerror());
    *(void**)&report = dlsym(library, "Report");
  }
  report();
  return 0;
}
