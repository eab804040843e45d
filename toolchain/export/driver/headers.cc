#include "toolchain/export/driver/headers.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <sstream>
#include <string>

namespace marchkit::driver {
namespace {

// Debian splits glibc's headers and libstdc++'s over two folders each.
constexpr const char* kSystemHeaders[] = {"gnu-versions.h", "gnu/stubs.h", "bits/stl_vector.h",
                                          "bits/c++config.h"};

std::set<std::string> IncludeFolders(const Options& options) {
  std::set<std::string> folders;
  for (const Option& option : options) {
    if (option.Is({"I", "cxx-isystem", "idirafter", "include-directory", "isystem"})) {
      folders.insert(option.value);
    }
  }
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    std::istringstream list(Variable(name));
    for (std::string path; std::getline(list, path, ':');) folders.insert(path);
  }
  return folders;
}

}  // namespace

Words CheckHeaders(const Folder& folder, const Options& options) {
  if (!Last(options, {""})) return {};
  for (const char* name : {"sysroot", "isysroot", "gcc-install-dir"}) {
    const Option* const option = Last(options, {name});
    if (!option || folder.Holds(option->value)) continue;
    Warn(option->value + " replaces this toolchain's system files, so the output may need a " +
         "newer system. Drop " + option->words[0] + ".");
  }
  Words flags;
  for (const std::filesystem::path path : IncludeFolders(options)) {
    const auto is_there = [&](const char* header) { return Exists(path / header); };
    if (!std::ranges::any_of(kSystemHeaders, is_there) || folder.Holds(path)) continue;
    Warn("the include folder " + path.string() + " holds the host's or another system's " +
         "headers, so the output may need a newer system. Drop it, and build the dependency " +
         "with this toolchain.");
    // Clang then drops the folder from -I and CPATH, as GCC does with its own /usr/include.
    Append(flags, {"-idirafter", path});
  }
  return flags;
}

Words FlagsForDebiansPython(const Folder& folder, const Options& options) {
  Words flags;
  for (const std::string& name : IncludeFolders(options)) {
    const auto stand_in = (std::filesystem::path(name) / "pyconfig.h").lexically_normal();
    const auto python = stand_in.parent_path();
    const auto real =
        python.parent_path() / folder.Setting("multiarch").at(0) / python.filename() / "pyconfig.h";
    if (!Exists(stand_in) || !Exists(real)) continue;
    Append(flags, {"-Xclang", "-remap-file", "-Xclang", stand_in.string() + ";" + real.string()});
  }
  return flags;
}

}  // namespace marchkit::driver
