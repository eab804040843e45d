// The plug-in's C++ host. It is a library too, so that it also uses the system's runtime.

#include <cstdlib>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <thread>

#include "tests/toolchain/plugin/plugin.h"

namespace {

struct Witness {
  ~Witness() { std::cout << "in flight " << plugin::UncaughtExceptions() << '\n'; }
};

}  // namespace

extern "C" int run() {
  std::string text = "host";
  std::ostringstream stream;
  plugin::Exercise(stream, text);
  std::cout << stream.str() << text << '\n';
  try {
    const Witness witness;
    plugin::ThrowSystemError();
  } catch (const std::system_error& error) {
    std::cout << error.what() << '\n';
  }
  try {
    std::rethrow_exception(plugin::MakeException());
  } catch (const std::logic_error& error) {
    std::cout << error.what() << '\n';
  }
  plugin::Append({});
  plugin::DeleteAligned(operator new(256, std::align_val_t{256}));
  std::latch latch(1);
  const std::jthread other([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    plugin::CountDown(latch);
  });
  latch.wait();
  std::set_terminate(std::abort);
  const int index = std::ios_base::xalloc();
  std::cout << "shared " << (plugin::NewStreamIndex() == index + 1)
            << (plugin::TerminateHandler() == std::abort) << '\n';
  std::cerr << "same category "
            << plugin::IsMissingFile(std::make_error_code(std::errc::no_such_file_or_directory))
            << '\n';
  return 0;
}
