// Runs vector code in the earliest initialisers that a source file can ask for.

#include <cstdio>

namespace {

using Vector = int __attribute__((vector_size(32)));

volatile Vector seed = {1, 2, 3, 4, 5, 6, 7, 8};

int Square() { return (seed * seed)[7]; }

__attribute__((constructor(101))) void Early() { std::printf("constructor %d\n", Square()); }

[[maybe_unused]] const int global = std::printf("global %d\n", Square());

}  // namespace
