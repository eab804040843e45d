#include "toolchain/export/driver/libraries.h"

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/support/files.h"

namespace marchkit::driver {
namespace {

namespace fs = std::filesystem;

bool IsOneOf(const std::string& name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool IsSystemFolder(const fs::path& path) {
  return Exists(path / "libc.so.6") || Exists(path / "crt1.o");
}

// Whether `file`, which -l`name` found, is part of a compiler's runtime or of a glibc.
bool IsRuntime(const std::string& name, const fs::path& file) {
  if (IsOneOf(name, {"atomic", "c", "gcc", "gcc_eh", "gcc_s", "stdc++", "stdc++exp", "stdc++fs"})) {
    return true;
  }
  if (!IsOneOf(name, {"anl", "crypt", "dl", "m", "pthread", "resolv", "rt", "util"})) return false;
  if (IsSystemFolder(file.parent_path())) return true;
  // Projects have libraries of their own under these names, above all libutil.
  const std::string content = support::ReadFile(file);
  return content.starts_with("/* GNU ld script") ||
         content.find("GLIBC_PRIVATE") != std::string::npos ||
         content.find("GLIBC_ABI_DT_RELR") != std::string::npos;
}

// The file that -l`name` finds, or nothing.
fs::path Find(const std::vector<fs::path>& folders, const std::string& name, bool only_archives) {
  Words files = {"lib" + name + ".a"};
  if (!only_archives) files.insert(files.begin(), "lib" + name + ".so");
  if (name.starts_with(':')) files = {name.substr(1)};
  for (const fs::path& folder : folders) {
    for (const std::string& file : files) {
      if (Exists(folder / file)) return folder / file;
    }
  }
  return {};
}

// Follows the options that decide whether -l may find a shared library.
class LinkMode {
 public:
  void See(const Option& option) {
    if (option.Is({"Bstatic", "dn", "non_shared", "static"})) only_archives_.back() = true;
    if (option.Is({"Bdynamic", "call_shared", "dy"})) only_archives_.back() = false;
    if (option.Is({"push-state"})) only_archives_.push_back(only_archives());
    if (option.Is({"pop-state"}) && only_archives_.size() > 1) only_archives_.pop_back();
  }
  bool only_archives() const { return only_archives_.back(); }

 private:
  std::vector<bool> only_archives_ = {false};
};

// Clang names the sysroot first. conda's Python adds --sysroot=/, which would make the paths in
// our libc.so the host's.
void KeepFirstSysroot(Options& options) {
  bool seen = false;
  for (Option& option : options) {
    if (!option.Is({"sysroot"})) continue;
    if (seen) option.words.clear();
    seen = true;
  }
}

void WarnOfForeign(const Folder& folder, const std::vector<fs::path>& files) {
  std::set<fs::path> seen;
  for (const fs::path& file : files) {
    const std::string name = file.filename();
    const bool is_runtime = name.starts_with("libstdc++.") || name.starts_with("libc.so") ||
                            name.starts_with("libm.so.6") || name.starts_with("libgcc_s.so");
    if (!seen.insert(is_runtime ? file : file.parent_path()).second) continue;
    if (!(is_runtime || IsSystemFolder(file.parent_path())) || folder.Holds(file)) continue;
    Warn(file.string() + " belongs to the host or another system, so the output may need a " +
         "newer system. " +
         (is_runtime ? "Drop it: this toolchain has its own." : "Build it with this toolchain."));
  }
}

}  // namespace

std::vector<fs::path> InputsOf(const Options& options) {
  std::vector<fs::path> folders, files;
  for (const Option& option : options) {
    if (option.Is({"L", "library-path"})) folders.emplace_back(option.value);
  }
  LinkMode mode;
  for (const Option& option : options) {
    mode.See(option);
    if (option.IsInput()) files.emplace_back(option.value);
    if (option.Is({"l", "library"}))
      files.push_back(Find(folders, option.value, mode.only_archives()));
  }
  std::erase(files, fs::path());
  return files;
}

void KeepOwnRuntimes(const Folder& folder, Options& options) {
  KeepFirstSysroot(options);
  std::vector<fs::path> all_folders;
  std::vector<fs::path> own_folders;
  for (const Option& option : options) {
    if (!option.Is({"L", "library-path"})) continue;
    all_folders.emplace_back(option.value);
    if (folder.Holds(option.value)) own_folders.emplace_back(option.value);
  }

  std::vector<fs::path> files;
  LinkMode mode;
  for (Option& option : options) {
    mode.See(option);
    if (option.IsInput()) files.emplace_back(option.value);
    if (!option.Is({"l", "library"})) continue;
    // Clang's code calls LLVM's OpenMP library, which has GCC's entry points too.
    if (IsOneOf(option.value, {"gomp", "omp"}) && Exists(folder.Path("lib/libomp.so"))) {
      option.words = {folder.Path("lib/libomp.so")};
      continue;
    }
    const fs::path found = Find(all_folders, option.value, mode.only_archives());
    const fs::path own = Find(own_folders, option.value, mode.only_archives());
    if (found.empty() && IsOneOf(option.value, {"gomp", "omp"})) {
      Warn(
          "this toolchain has no OpenMP library, and marchkit has one only for the host's "
          "architecture. Drop -fopenmp, or build LLVM's libomp and name its folder with -L.");
    }
    if (found == own) continue;
    // -l:libstdc++.a is a common way to ask for the static runtime.
    std::string name = option.value;
    if (name.starts_with(":lib") && name.ends_with(".a")) name = name.substr(4, name.size() - 6);
    if (!own.empty() && (option.is_default || IsRuntime(name, found))) {
      option.words = {own};
    } else {
      files.push_back(found);
    }
  }
  WarnOfForeign(folder, files);
}

}  // namespace marchkit::driver
