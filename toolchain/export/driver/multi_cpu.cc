// bin/multi-cpu of an export: cc_multi_cpu_library for other build systems. docs/cmake.md has the
// commands.

#include <filesystem>
#include <iostream>
#include <string>

#include "toolchain/export/driver/bundles.h"
#include "toolchain/export/driver/command.h"
#include "toolchain/export/driver/folder.h"
#include "toolchain/export/driver/join.h"
#include "toolchain/runtime/cpu_models.h"
#include "toolchain/support/files.h"
#include "toolchain/support/plan.h"
#include "toolchain/support/text.h"

namespace marchkit::driver {
namespace {

using support::Fail;

constexpr char kUsage[] = R"(usage:
  multi-cpu compile --cpus=NAME,... COMPILER [FLAG]... -c SOURCE -o OBJECT
  multi-cpu join --functions=NAME,... [--header=FILE]... -o ARCHIVE OBJECT...)";

// Of a name that is given twice, the later place counts.
void Add(Words& names, const std::string& name) {
  std::erase(names, name);
  names.push_back(name);
}

// Returns the table's name for a CPU, which may be of any architecture.
std::string CpuNamed(const support::Plan& table, std::string_view text) {
  std::string message = "'" + Printable(text) + "' names no CPU. Use one of:";
  for (const std::string& line : table.All("name")) {
    const std::string name = line.substr(0, line.find('='));
    if (marchkit_same_name(name.c_str(), std::string(text).c_str()))
      return line.substr(name.size() + 1);
    message += " " + name;
  }
  Fail(message);
}

int Compile(const Words& arguments) {
  const Folder folder;
  const auto table = support::Plan::Read(folder.Path(kCpuTable));
  Words cpus;
  auto next = arguments.begin();
  for (; next != arguments.end() && next->starts_with('-'); ++next) {
    std::string_view list = *next;
    if (list == "--") continue;
    if (!ConsumePrefix(list, "--cpus=")) Fail(kUsage);
    for (const std::string_view name : Fields(list, ", \t\r\n")) Add(cpus, CpuNamed(table, name));
  }
  if (cpus.empty() || next == arguments.end()) Fail(kUsage);
  return CompileBundle(folder, table, cpus, {next, arguments.end()});
}

int Join(const Words& arguments) {
  Library library;
  for (auto next = arguments.begin(); next != arguments.end(); ++next) {
    std::string_view word = *next;
    if (ConsumePrefix(word, "--functions=")) {
      for (const auto name : Fields(word, ", \t\r\n")) Add(library.functions, std::string(name));
    } else if (ConsumePrefix(word, "--header=")) {
      library.headers.emplace_back(word);
    } else if (word == "-o" && next + 1 != arguments.end()) {
      library.archive = *++next;
    } else if (word.starts_with('-')) {
      Fail(kUsage);
    } else {
      library.inputs.emplace_back(word);
    }
  }
  if (library.functions.empty() || library.archive.empty() || library.inputs.empty()) Fail(kUsage);
  return JoinBundles(Folder(), library);
}

}  // namespace
}  // namespace marchkit::driver

int main(int argc, char** argv) {
  namespace driver = marchkit::driver;
  const std::string command = argc > 1 ? marchkit::Lower(argv[1]) : "";
  try {
    if (command == "compile") return driver::Compile({argv + 2, argv + argc});
    if (command == "join") return driver::Join({argv + 2, argv + argc});
  } catch (const std::filesystem::filesystem_error& error) {
    driver::Fail(marchkit::Printable(error.what()));
  }
  if (command != "--help") driver::Fail(driver::kUsage);
  std::cout << driver::kUsage << '\n';
}
