// The library that chooses among the builds in a wheel for several CPUs.
//
// Each shared library there that has several builds is replaced by a *stub*, which
// python/marchkit/stubs.py writes. The stub has this load the chosen build, and exports that
// build's symbols as IFUNCs. A wheel has one copy of this library, so all its stubs choose alike.
//
// MARCHKIT_WHEEL_CPUS is the CPUs' names as strings, from the least capable to the most.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "toolchain/runtime/cpu_cap.h"
#include "toolchain/runtime/cpu_detect.h"
#include "toolchain/runtime/cpu_models.h"
#include "toolchain/runtime/refusal.h"

#pragma GCC visibility push(hidden)

typedef struct {
  void* build;
  char* failure;
  long is_module;       // Whether it is an extension module, and not some other library.
  const char* files[];  // For each CPU, a file in the stub's folder.
} marchkit_stub;

static const char* const cpus[] = {MARCHKIT_WHEEL_CPUS};
static int chosen = -1;

// MARCHKIT_CPU cannot rule out the first build, as it cannot a multi-CPU library's floor.
__attribute__((constructor)) static void choose(void) {
  if (chosen >= 0) return;
  enum { kCount = sizeof cpus / sizeof cpus[0] };
  marchkit_features needs[kCount], wanted = 0;
  for (int i = 0; i < kCount; ++i) wanted |= needs[i] = marchkit_cpu_find(cpus[i])->features;
  const marchkit_features usable = marchkit_cpu_detect(marchkit_this_cpu(), wanted).usable;
  const marchkit_features allowed = usable & (marchkit_cpu_cap() | needs[0]);
  for (int i = 0; i < kCount; ++i) {
    if (!(needs[i] & ~allowed)) chosen = i;
  }
}

static char* refusal(const char* file) {
  marchkit_message m;
  marchkit_refusal_begin(&m, file, cpus[0]);
  marchkit_refusal_add_features(&m, marchkit_cpu_find(cpus[0])->features);
  return strndup(m.text, m.length - 1);
}

static void open_build(marchkit_stub* stub) {
  Dl_info self;
  if (!dladdr(stub, &self)) return;
  choose();
  if (chosen < 0) {
    stub->failure = refusal(self.dli_fname);
    return;
  }
  const char* slash = strrchr(self.dli_fname, '/');
  const int length = slash ? (int)(slash + 1 - self.dli_fname) : 0;
  char* path;
  if (asprintf(&path, "%.*s%s", length, self.dli_fname, stub->files[chosen]) < 0) return;
  stub->build = dlopen(path, RTLD_NOW);
  if (!stub->build) stub->failure = strdup(dlerror());
  free(path);
}

// Only a module's initialiser can fail in a way that its caller understands.
static __thread const char* failure_of_import;

static void* raise_import_error(void) {
  void (*set_error)(void*, const char*) = dlsym(RTLD_DEFAULT, "PyErr_SetString");
  void** type = dlsym(RTLD_DEFAULT, "PyExc_ImportError");
  if (set_error && type) set_error(*type, failure_of_import);
  return NULL;
}

#pragma GCC visibility pop

// Runs under the loader's lock, as the stub's initialiser. After a failure it tries again, since
// the caller may have loaded what was missing.
void marchkit_wheel_load(marchkit_stub* stub) {
  if (stub->build) return;
  const int is_first = !stub->failure;
  open_build(stub);
  if (is_first && stub->failure && !stub->is_module) fprintf(stderr, "%s\n", stub->failure);
}

// Every IFUNC of a stub's comes here. It gives the addresses of variables as well.
void* marchkit_wheel_find(marchkit_stub* stub, const char* symbol) {
  marchkit_wheel_load(stub);
  if (stub->build) return dlsym(stub->build, symbol);
  if (strncmp(symbol, "PyInit", 6) != 0 && strncmp(symbol, "PyModExport", 11) != 0) return NULL;
  failure_of_import = stub->failure ? stub->failure : "out of memory";
  return raise_import_error;
}
