// One build of libmarchkit.so among several in a process.

#ifndef MARCHKIT_CORE_BENCHMARKS_LIBRARY_H_
#define MARCHKIT_CORE_BENCHMARKS_LIBRARY_H_

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "core/marchkit.h"

namespace marchkit::benchmarks {

// Returns a function of a shared library, or ends the program.
template <typename Function>
Function* Find(const std::string& path, const char* name) {
  void* library = dlopen(path.c_str(), RTLD_NOW);
  void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol == nullptr) {
    std::fprintf(stderr, "%s\nStart this with `bazel run`.\n", dlerror());
    std::exit(1);
  }
  return reinterpret_cast<Function*>(symbol);
}

#define MARCHKIT_FUNCTION(name) \
  decltype(&marchkit_##name) name = Find<decltype(marchkit_##name)>(path, "marchkit_" #name)

struct Library {
  std::string path;
  MARCHKIT_FUNCTION(reduce);
  MARCHKIT_FUNCTION(convert);
  MARCHKIT_FUNCTION(scale);
  MARCHKIT_FUNCTION(scaled_add);
  MARCHKIT_FUNCTION(dot_norms);
  MARCHKIT_FUNCTION(kernel_cpu);
};

#undef MARCHKIT_FUNCTION

}  // namespace marchkit::benchmarks

#endif  // MARCHKIT_CORE_BENCHMARKS_LIBRARY_H_
