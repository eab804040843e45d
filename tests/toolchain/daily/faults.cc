// Bugs for the sanitizers to find, inside a multi-CPU library. The tests know the line numbers.

#include <stdexcept>
#include <string_view>
#include <thread>
#include <vector>

namespace {
int counter = 0;
}

extern "C" int Commit(const char* text, int one) {
  const std::string_view fault = text;
  if (fault == "overflow") {
    const std::vector<int> numbers(4);
    return *(numbers.data() + 3 + one);
  }
  if (fault == "undefined") return 0x7fffffff + one;
  if (fault == "race") {
    const std::jthread other([] { ++counter; });
    ++counter;
  }
  if (fault == "exception") throw std::runtime_error("thrown");
  return counter;
}
