#include <dlfcn.h>

#include <cstdio>

#include "tests/toolchain/plugin/shapes.h"

extern "C" int host_number() { return 0; }

// The library must keep calling its own.
extern "C" int entry_two() { return 100; }

int main() {
  try {
    shapes::Throw();
  } catch (const shapes::Shape& shape) {
    std::printf("caught %s %d\n", shape.Name().c_str(), shapes::Twice(4));
  }
  return reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "run"))();
}
