#include <iostream>

int main() {
  std::cout << "Built by Clang " << __clang_major__
            << (MODERN ? " for Haswell\n" : " for any CPU\n");
}
