#include <cstdio>
#include <memory>
#include <stdexcept>

void Throw() {
  const std::shared_ptr<void> cleanup(nullptr, [](void*) { std::puts("library cleaned up"); });
  throw std::runtime_error("from the library");
}
