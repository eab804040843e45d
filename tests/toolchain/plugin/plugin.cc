#include "tests/toolchain/plugin/plugin.h"

#include <any>
#include <charconv>
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <functional>
#include <future>
#include <iomanip>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <sstream>
#include <thread>
#include <unordered_map>
#include <vector>

namespace plugin {
namespace {

// In a host written in C, nothing else would have set up the stream.
const bool kGreeted = static_cast<bool>(std::cout << "loaded\n");

template <typename Error, typename Function>
std::string Message(Function function) {
  try {
    function();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing thrown";
}

void Strings(std::ostream& out, std::string& text) {
  text += " and plug-in";
  std::string empty;
  empty.reserve(1);
  std::istringstream in("7 word\nline 2");
  std::istringstream moved(std::move(in));
  int number = 0;
  std::string word;
  std::string line;
  std::getline(moved >> number >> word >> std::ws, line);
  std::ostringstream formatted;
  formatted << std::setw(6) << std::setprecision(3) << 3.14159 << std::quoted(word);
  char digits[32] = {};
  std::to_chars(digits, digits + sizeof digits, 0.1);
  double parsed = 0;
  std::from_chars(digits, digits + 3, parsed);
  out << "strings " << number << line << formatted.str() << digits << ' ' << std::to_string(parsed)
      << ' ' << (std::wostringstream() << L"wide" << 1).str().size() << '\n';
}

void Containers(std::ostream& out) {
  struct alignas(128) Aligned {
    char byte;
  };
  std::unordered_map<std::string, std::list<int>> lists;
  for (int i = 0; i < 1000; ++i) lists[std::to_string(i % 100)].push_back(i);
  const std::map<std::string, std::any> values = {{"one", 1}};
  const auto aligned = std::make_shared<Aligned>();
  out << "containers " << lists.size() << ' ' << lists["7"].size() << ' '
      << std::any_cast<int>(values.at("one")) << ' '
      << reinterpret_cast<uintptr_t>(aligned.get()) % 128 << '\n';
}

void Errors(std::ostream& out) {
  out << Message<std::out_of_range>([] { return std::vector<int>(1).at(5); }).substr(0, 38) << '\n'
      << Message<std::invalid_argument>([] { return std::stoi("x"); }) << '\n'
      << Message<std::bad_function_call>([] { std::function<void()>()(); }) << '\n'
      << Message<std::runtime_error>([] { throw std::range_error(std::string("range")); }) << '\n'
      << Message<std::system_error>([] { std::thread().join(); }) << '\n'
      << Message<std::future_error>([] {
           auto future = std::promise<int>().get_future();
           future.get();
         })
      << '\n'
      << Message<std::future_error>([] { std::future<int>().get(); }) << '\n';
}

void Threads(std::ostream& out) {
  std::mutex mutex;
  std::condition_variable changed;
  std::once_flag once;
  int value = 0;
  std::jthread worker([&] {
    thread_local const std::string name(40, 'x');
    const std::scoped_lock lock(mutex);
    std::call_once(once, [&] { value = static_cast<int>(name.size()); });
    changed.notify_one();
  });
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return value != 0; });
  lock.unlock();
  std::thread cancelled([&] {
    std::unique_lock waiting(mutex);
    changed.wait(waiting, [] { return false; });
  });
  pthread_cancel(cancelled.native_handle());
  cancelled.join();
  std::random_device device;
  out << "threads " << value << ' ' << std::async(std::launch::async, [] { return 2; }).get() << ' '
      << (std::set{device(), device(), device()}.size() > 1) << '\n';
}

void Files(std::ostream& out) {
  const std::filesystem::path folder = "folder";
  std::filesystem::create_directories(folder / "inner");
  std::ofstream(folder / "file") << "content";
  std::ofstream(folder / "file", std::ios::out | std::ios::__noreplace) << "lost";
  std::string content;
  std::ifstream((folder / "file").string()) >> content;
  std::error_code code;
  (void)std::filesystem::file_size(folder / "none", code);
  out << "files " << content << ' ' << IsMissingFile(code) << ' '
      << code.default_error_condition().message() << ' ' << std::filesystem::remove_all(folder)
      << '\n';
}

}  // namespace

void Exercise(std::ostream& out, std::string& text) {
  if (!kGreeted) return;
  Strings(out, text);
  Containers(out);
  Errors(out);
  Threads(out);
  Files(out);
}

void Append(std::u16string text) { text += u"more"; }
void CountDown(std::latch& latch) { latch.count_down(); }
void DeleteAligned(void* data) { operator delete(data, 256, std::align_val_t{256}); }
void ThrowSystemError() { throw std::system_error(ENOENT, std::generic_category(), "thrown"); }
std::exception_ptr MakeException() { return std::make_exception_ptr(std::logic_error("made")); }
bool IsMissingFile(const std::error_code& code) {
  return code == std::errc::no_such_file_or_directory;
}
int NewStreamIndex() { return std::ios_base::xalloc(); }
int UncaughtExceptions() { return std::uncaught_exceptions(); }
std::terminate_handler TerminateHandler() { return std::get_terminate(); }

}  // namespace plugin
