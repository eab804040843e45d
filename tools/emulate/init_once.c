// Preloaded where glibc 2.17's loader is started by name. It then takes a position-independent
// program for a library and runs its initialisers, which the program's start-up code runs again.
// This comes first, and hides them from the loader.

#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

__attribute__((constructor)) static void hide_initialisers(void) {
  for (Elf64_Dyn* entry = _r_debug.r_map->l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag != DT_INIT_ARRAYSZ) continue;
    char* page = (char*)entry - (uintptr_t)entry % getpagesize();
    if (mprotect(page, (char*)(entry + 1) - page, PROT_READ | PROT_WRITE) != 0) abort();
    entry->d_un.d_val = 0;
  }

  // The program's children run on the host. The runner put this library before the caller's own.
  const char* preloads = getenv("LD_PRELOAD");
  const char* callers = preloads != NULL ? strchr(preloads, ':') : NULL;
  if (callers != NULL) {
    setenv("LD_PRELOAD", callers + 1, 1);
  } else {
    unsetenv("LD_PRELOAD");
  }
}
