// libexec/ld.lld of an export, which Clang runs: completes the link line, and becomes the linker.
//
// Clang's configuration files can put a linker flag only after the user's, and only in every link.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "toolchain/export/driver/command.h"
#include "toolchain/export/driver/cpu_flags.h"
#include "toolchain/export/driver/exports.h"
#include "toolchain/export/driver/folder.h"
#include "toolchain/export/driver/gnu_ld.h"
#include "toolchain/export/driver/libraries.h"
#include "toolchain/export/driver/options.h"
#include "toolchain/support/files.h"

namespace marchkit::driver {
namespace {

// flags.bzl has Clang put this after the user's inputs, and before the libraries that it adds.
bool IsMarker(const Option& option) { return option.Is({"marchkit-runtime"}); }

bool IsLibc(const Option& option) { return option.Is({"l"}) && option.value == "c"; }

bool IsLibrary(const Options& options) {
  return Last(options, {"shared", "Bshareable"}) != nullptr;
}

Words SettingFor(const Folder& folder, const Options& options, const std::string& key) {
  return folder.Setting((IsLibrary(options) ? "library_" : "program_") + key);
}

bool IsFullyStatic(const Options& options) {
  return Last(options, {"static"}) && !IsLibrary(options) && !Last(options, {"dynamic-linker"});
}

bool HasScript(const Options& options) { return Last(options, {"T", "script"}) != nullptr; }

// Why nothing would run the guard of this output, or nothing if it runs.
std::string WhyUnguarded(const Folder& folder, const Options& options) {
  const Option* const emulation = Last(options, {"m"});
  if (emulation && emulation->value != folder.Setting("emulation").at(0)) {
    return "is not for " + folder.Setting("architecture").at(0);
  }
  if (IsLibrary(options)) return "";

  // Either the loader or glibc's start file runs a program's .preinit_array.
  const bool starts_in_libc =
      !Last(options, {"e", "entry"}) && std::ranges::any_of(options, [](const Option& option) {
        return option.IsInput() && option.value.ends_with("crt1.o");
      });
  const bool needs_libc = std::ranges::any_of(options, IsLibc);
  const bool has_loader = Last(options, {"dynamic-linker"}) &&
                          !Last(options, {"no-dynamic-linker"}) &&
                          (needs_libc || (Last(options, {"pie"}) && !HasScript(options)));
  return starts_in_libc || has_loader ? "" : "starts without the loader and glibc's start files";
}

Words Guard(const Folder& folder, const Options& options) {
  Words guard = SettingFor(folder, options, "guard");
  const std::string why = guard.empty() ? "" : WhyUnguarded(folder, options);
  if (why.empty()) return guard;
  Warn("the output " + why + ", so it gets no guard. On a CPU older than " + folder.Cpu() +
       " it may die of an illegal instruction.");
  return {};
}

// The toolchain's own options under a key of the settings, as far as they suit this link.
Options Defaults(const Folder& folder, const std::string& key, const Options& link, bool is_lld) {
  Options options = ParseForLinker(SettingFor(folder, link, key));
  std::erase_if(options, [&](const Option& option) {
    if (option.Is({"rpath"}) || option.value == "marchkit_dynamic") return IsFullyStatic(link);
    // These make lld do what the others do anyway. Our scripts add to its default layout.
    if (option.IsInput() && option.value.ends_with(".ld")) return !is_lld || HasScript(link);
    return !is_lld && option.Is({"z"}) && option.value == "nostart-stop-gc";
  });
  for (Option& option : options) option.is_default = true;
  return options;
}

// Libtool links C++ with -nostdlib, and then names libc itself, ahead of the marker. libpthread has
// to come before it, since it replaces some of libc's functions.
Options::iterator PlaceOfRuntime(Options& options) {
  const auto marker = std::ranges::find_if(options, IsMarker);
  if (std::any_of(marker, options.end(), IsLibc)) return marker;
  return std::find_if(options.begin(), marker, IsLibc);
}

void Complete(const Folder& folder, bool is_lld, Options& options) {
  // Another linker lets a reference to what the oldest libstdc++ lacks through.
  if (!is_lld && folder.CxxRuntime() == "system" && !IsFullyStatic(options)) {
    support::Fail(
        "cxx_runtime=system needs lld. Drop -fuse-ld and --ld-path, or export another runtime.");
  }
  CheckCpuFlags(folder, options);

  // Where two options disagree the later wins, and initialisers of one priority run in link order.
  Options first = Defaults(folder, "before", options, is_lld);
  if (IsFullyStatic(options)) first.insert(first.begin(), *Last(options, {"static"}));
  for (const Option& guard : ParseForLinker(Guard(folder, options))) first.push_back(guard);
  const Options last = Defaults(folder, "after", options, is_lld);
  options.insert(PlaceOfRuntime(options), last.begin(), last.end());
  options.insert(options.begin(), first.begin(), first.end());
  KeepOwnRuntimes(folder, options);
}

[[noreturn]] void Link(const Words& arguments) {
  const Folder folder;
  std::string linker = Variable(kChosenLinker);
  if (linker.empty() || folder.Holds(linker)) linker = folder.Path("bin/ld.lld");
  const bool is_lld =
      std::filesystem::path(linker).filename().string().find("lld") != std::string::npos;

  const Words expanded = ExpandResponseFiles(arguments);
  Options options = ParseForLinker(expanded);
  // A partial link leaves all this to the final one. Without the marker, a build system is
  // questioning the linker that it saw Clang run.
  if (std::ranges::any_of(options, IsMarker) && !Last(options, {"r", "i", "Ur", "relocatable"})) {
    Complete(folder, is_lld, options);
  }
  const Option* const request = Last(options, {"marchkit-exports"});
  const std::string exports = request ? request->value : "";
  std::erase_if(options, [](const Option& option) { return option.name.starts_with("marchkit-"); });

  Words words;
  if (is_lld) {
    TranslateForLld(options);
    // A configure probe may give the real version script to a stub that defines none of its names.
    words.push_back("--undefined-version");
    // Clang passes options for the plug-in only under -flto. See autotools.cc for these objects.
    if (Last(options, {"plugin-opt"})) words.push_back("--fat-lto-objects");
  }
  Append(words, WordsOf(options));
  // What came in a file may be too long for a command line.
  if (expanded != arguments) words = {ResponseFile(words)};
  words.insert(words.begin(), linker);
  if (!exports.empty()) std::exit(LinkWithExports(folder, exports, options, words));
  Become(words);
}

}  // namespace
}  // namespace marchkit::driver

int main(int argc, char** argv) { marchkit::driver::Link({argv + 1, argv + argc}); }
