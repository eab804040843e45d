#include <cstdio>
#include <exception>

extern "C" int Commit(const char* text, int one);

int main(int argc, char** argv) {
  try {
    std::printf("returned %d\n", Commit(argv[1], argc - 1));
  } catch (const std::exception& error) {
    std::puts(error.what());
  }
}
