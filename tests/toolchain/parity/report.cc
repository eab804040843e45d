// Prints what it was compiled for, through an exception.

#include <cstdio>
#include <stdexcept>

int main() {
  try {
#ifdef __AVX2__
    throw std::runtime_error("avx2 on " __DATE__);
#else
    throw std::runtime_error("plain on " __DATE__);
#endif
  } catch (const std::exception& error) {
    std::puts(error.what());
  }
}
