// Baseline code that uses the same inline functions as the variants, and calls them early.

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "tests/toolchain/multi_cpu/shapes.h"

void Record(const char* event) {
  std::puts(event);
  // A call from within the initialiser, while other threads are waiting for it.
  if (event[0] == 'c') {
    AddUp(0, 0, 0, 0, 0, 0, 0, 0);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

namespace {

// This runs before the library's own initialiser.
__attribute__((constructor(101))) void Early() {
  if (std::getenv("RACE") != nullptr) {
    std::vector<std::string> seen(4);
    {
      std::vector<std::jthread> threads;
      for (std::string& text : seen) threads.emplace_back(Describe, &text);
    }
    for (const std::string& text : seen) {
      if (!text.starts_with("initialised")) std::abort();
    }
  }
  std::printf("sum %g\n", AddUp(1, 2, 3, 4, 5, 6, 7, 9, .5, 1., 2., 4., 8., 16., 32., 64., 128.));
}

}  // namespace

extern "C" void Report() {
  std::string text;
  Describe(&text);
  std::printf("variant: %s\n", text.c_str());
  const char* volatile constant = kInlineConstant;
  std::printf("outside: %s %s %s\n", InlineFunction().c_str(), Template<std::string>().c_str(),
              constant);
  std::printf("through data: %s %s\n", std::unique_ptr<Shape>(MakeShape())->Virtual().c_str(),
              inline_pointer().c_str());
  Count();
  std::printf("single: %d %d %d\n", inline_variable, inline_thread_local, LocalStatic());
  try {
    Throw();
  } catch (const std::runtime_error& error) {
    std::printf("caught: %s\n", error.what());
  }
}
