// bin/cc and bin/c++ of an export: becomes Clang, with the export's flags ahead of the user's.

#include <algorithm>
#include <filesystem>
#include <string>

#include "toolchain/export/driver/autotools.h"
#include "toolchain/export/driver/command.h"
#include "toolchain/export/driver/cpu_flags.h"
#include "toolchain/export/driver/folder.h"
#include "toolchain/export/driver/headers.h"
#include "toolchain/export/driver/options.h"
#include "toolchain/support/text.h"

namespace marchkit::driver {
namespace {

namespace fs = std::filesystem;

// Clang's --driver-mode for a name such as x86_64-linux-gnu-g++-15, or nothing if it tells none.
std::string ModeOf(std::string name) {
  name.erase(name.find_last_not_of("0123456789.-") + 1);
  if (name.ends_with("++")) return "g++";
  if (name.ends_with("cpp")) return "cpp";
  return name.ends_with("cc") || name.ends_with("clang") ? "gcc" : "";
}

// The linker that the user chose, or nothing for ours.
std::string ChosenLinker(const Options& options) {
  if (const Option* path = Last(options, {"ld-path"})) return path->value;
  const Option* const flavour = Last(options, {"fuse-ld"});
  if (!flavour || flavour->value == "lld") return "";
  if (flavour->value.starts_with('/')) return flavour->value;
  std::string name =
      flavour->value.empty() || flavour->value == "ld" ? "ld" : "ld." + flavour->value;
  for (const Option& option : options) {
    if (option.Is({"B"}) && Exists(fs::path(option.value) / name)) return option.value + "/" + name;
  }
  return name;
}

// The language of each input: that of the -x before it, or else its suffix with the dot.
Words LanguagesOf(const Options& options) {
  Words languages;
  std::string named = "none";
  for (const Option& option : options) {
    if (option.Is({"x"})) named = option.value;
    if (!option.IsInput()) continue;
    languages.push_back(named == "none" ? fs::path(option.value).extension().string() : named);
  }
  return languages;
}

bool IsHeader(const std::string& language) {
  return language.ends_with("-header") || HasField(".h .hh .hpp .hxx", language);
}

// Without an -x, c++ takes even a .c file for C++.
bool IsNamedAsC(const std::string& language) {
  return HasField("c c-header cpp-output objective-c objective-c-header", language);
}

[[noreturn]] void Compile(const std::string& name, Words arguments) {
  const Folder folder;
  // These must come first, and take none of the driver's flags.
  if (!arguments.empty() && arguments[0].starts_with("-cc1")) {
    Words command = {folder.Path("bin/clang")};
    Append(command, arguments);
    Become(command);
  }
  for (const std::string& flag : folder.Setting("ignored_flag")) {
    const auto first = std::ranges::find(arguments, flag);
    if (first != arguments.end()) arguments.erase(first);
  }
  std::string mode = ModeOf(name);
  if (mode.empty()) mode = ModeOf(folder.program());

  const Options options = ParseForCompiler(ExpandResponseFiles(arguments));
  SetVariable(kInProbe, IsProbe(options) ? "1" : "");
  SetVariable(kChosenLinker, ChosenLinker(options));
  SetVariable(kSanitized, Last(options, {"fsanitize"}) ? "1" : "");

  if (Last(options, {"static-libstdc++"}) && folder.CxxRuntime() != "static") {
    Warn("-static-libstdc++ has no effect, since this toolchain was exported with cxx_runtime=" +
         folder.CxxRuntime() + ". Export it with cxx_runtime=static.");
  }

  Words added = {"--start-no-unused-arguments"};
  Append(added, CheckHeaders(folder, options));
  Append(added, FlagsForDebiansPython(folder, options));
  Append(added, NoteCpuFlags(folder, options));
  Append(added, FlagsForAutotools(options));
  // GCC precompiles headers without -c. Clang would link too, for the configuration's linker flag.
  const Words languages = LanguagesOf(options);
  if (!languages.empty() && std::ranges::all_of(languages, IsHeader)) added.push_back("-c");
  added.push_back("--end-no-unused-arguments");

  // Clang refuses the standard in clang++.cfg for C.
  const bool is_cxx = mode == "g++" && std::ranges::none_of(languages, IsNamedAsC);
  Words command = folder.Clang(is_cxx ? "clang++.cfg" : "clang.cfg");
  // Clang would call the flag unused beside that variable, and a second one too.
  SetVariable("CLANG_NO_DEFAULT_CONFIG", "");
  if (Last(options, {"no-default-config"})) std::erase(command, "--no-default-config");
  command.push_back("--driver-mode=" + mode);
  Append(command, added);
  Append(command, arguments);
  if (Last(options, {"ld-path"})) {
    // Ours has to come last, and starts the user's.
    command.insert(std::ranges::find(command, "--"), "--ld-path=" + folder.Path("libexec/ld.lld"));
  }
  Become(command);
}

}  // namespace
}  // namespace marchkit::driver

int main(int argc, char** argv) {
  marchkit::driver::Compile(std::filesystem::path(argv[0]).filename(), {argv + 1, argv + argc});
}
