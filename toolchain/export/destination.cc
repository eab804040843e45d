#include "toolchain/export/destination.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <set>
#include <vector>

#include "toolchain/support/files.h"

namespace marchkit::destination {
namespace {

namespace fs = std::filesystem;
using support::Fail;

// Its first line is kFormat, and the others list the files that were exported.
constexpr char kRecord[] = ".marchkit-export";
constexpr char kFormat[] = "format 1";

std::set<std::string> FilesIn(const fs::path& folder) {
  std::set<std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_symlink() || !entry.is_directory()) {
      files.insert(entry.path().lexically_relative(folder));
    }
  }
  return files;
}

void CheckReplaceable(const fs::path& folder) {
  if (!fs::exists(fs::symlink_status(folder))) return;
  if (fs::is_directory(folder) && fs::is_empty(folder)) return;
  std::vector<std::string> record;
  if (fs::is_directory(folder) && fs::exists(folder / kRecord)) {
    record = support::Lines(support::ReadFile(folder / kRecord));
  }
  if (record.empty() || record[0] != kFormat) {
    Fail(Shown(folder) + " exists and is not an exported toolchain. Name a new or empty folder.");
  }
  const std::set<std::string> ours(record.begin() + 1, record.end());
  for (const std::string& file : FilesIn(folder)) {
    if (file == kRecord || ours.contains(file)) continue;
    Fail(Shown(folder / file) + " is not part of the toolchain there, and would be lost. " +
         "Move it, or name another folder.");
  }
}

// Fail() exits, so only a static object's destructor is sure to run.
struct Scratch {
  ~Scratch() {
    std::error_code ignored;
    if (!path.empty()) fs::remove_all(path, ignored);
  }
  fs::path path;
} scratch;

// Makes the folder and locks it until this process ends. Whoever held it before has removed it,
// unless they were killed.
bool TryToOwn(const fs::path& path) {
  fs::create_directory(path);
  const int descriptor = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0 && fs::is_symlink(path)) Fail(Shown(path) + " is in the way. Remove it.");
  flock(descriptor, LOCK_EX);
  std::error_code gone;
  if (fs::equivalent(path, "/proc/self/fd/" + std::to_string(descriptor), gone)) return true;
  close(descriptor);
  return false;
}

}  // namespace

std::string Shown(const fs::path& path) {
  std::string text = path;
  for (char& c : text) c = static_cast<unsigned char>(c) < ' ' ? '?' : c;
  return text;
}

fs::path Begin(const fs::path& folder) {
  if (folder.string().find('\\') != std::string::npos) {
    Fail("Clang cannot work in " + Shown(folder) + ", which has a backslash. Name another folder.");
  }
  if (!fs::exists("/proc/self/fd")) Fail("the toolchain cannot work without /proc. Mount it.");
  fs::create_directories(folder.parent_path());
  if (access(folder.parent_path().c_str(), W_OK) != 0) {
    Fail("cannot write to " + Shown(folder.parent_path()) + ". Name a folder where you can.");
  }
  const fs::path path = folder.string() + ".marchkit-partial";
  while (!TryToOwn(path)) continue;
  scratch.path = path;
  for (const auto& left : fs::directory_iterator(path)) fs::remove_all(left);
  CheckReplaceable(folder);
  return path;
}

void Finish(const fs::path& folder) {
  const fs::path made = scratch.path / "new";
  std::string record = std::string(kFormat) + "\n";
  for (const std::string& file : FilesIn(made)) record += file + "\n";
  support::WriteFile(made / kRecord, record);
  if (fs::exists(folder)) fs::rename(folder, scratch.path / "old");
  fs::rename(made, folder);
}

}  // namespace marchkit::destination
