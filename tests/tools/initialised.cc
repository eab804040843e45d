// Says what it was started with, and each time that it is initialised.

#include <cstdio>
#include <cstdlib>

namespace {

[[maybe_unused]] const int kPrinted = std::puts("initialised");

}  // namespace

int main() {
  const char* preloads = std::getenv("LD_PRELOAD");
  std::puts(preloads != nullptr ? preloads : "no preload");
}
