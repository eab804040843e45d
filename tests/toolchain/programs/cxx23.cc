// Uses the parts of C++23 that lean on the C library and the loader.

#include <gnu/libc-version.h>

#include <cstdio>
#include <expected>
#include <filesystem>
#include <fstream>
#include <future>
#include <print>
#include <regex>
#include <stdexcept>
#include <string>
#include <thread>

namespace {

struct Announced {
  const char* name;
  ~Announced() { std::puts(name); }
};

void TouchThreadLocal(const char* name) { thread_local const Announced announced{name}; }

std::expected<int, std::string> Half(int number) {
  if (number % 2 != 0) return std::unexpected("odd");
  return number / 2;
}

}  // namespace

int main(int /*argc*/, char** argv) try {
  std::println("glibc {}", gnu_get_libc_version());
  std::println("expected {} {}", Half(42).value_or(0), Half(1).error());

  TouchThreadLocal("main thread_local destroyed");
  std::jthread(TouchThreadLocal, "worker thread_local destroyed").join();

  try {
    std::async(std::launch::async, [] { throw std::runtime_error("from a thread"); }).get();
  } catch (const std::runtime_error& error) {
    std::println("caught {}", error.what());
  }

  const std::filesystem::path file = std::filesystem::path(argv[1]) / "a" / "b.txt";
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file) << std::regex_replace("one two", std::regex("o\\w+"), "1");
  std::println("wrote {} bytes", std::filesystem::file_size(file));
  return 0;
} catch (...) {
  return 1;
}
