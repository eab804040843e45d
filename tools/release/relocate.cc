#include "tools/release/relocate.h"

#include <algorithm>
#include <set>

#include "toolchain/support/elf/mapped_file.h"
#include "toolchain/support/files.h"
#include "toolchain/support/text.h"

namespace marchkit::release {
namespace {

namespace fs = std::filesystem;

// Returns "/../lib" for bin/blur and lib, and nothing for its own folder.
std::string Way(const fs::path& file, const fs::path& folder) {
  const fs::path way = ("/" / folder).lexically_relative(("/" / file).parent_path());
  return way == "." ? "" : "/" + way.string();
}

// Returns the absolute prefix that a pkg-config file states, or nothing.
std::string PrefixIn(const std::string& text) {
  for (const std::string& line : support::Lines(text)) {
    std::string_view value = line;
    if (ConsumePrefix(value, "prefix=") && value.starts_with('/')) return std::string(Trim(value));
  }
  return "";
}

// What a program can read of itself. Its RUNPATH is mended, and its debug information is split off.
Bytes DataOf(const Entry& entry, Bytes bytes) {
  if (!entry.is_linked()) return bytes;
  const StatusOr<ElfFile> file = ParseElf(bytes);
  const Section* data = file.ok() ? file->FindSection(".rodata") : nullptr;
  return data != nullptr ? data->bytes : Bytes();
}

}  // namespace

support::Command RunpathEdits(const Entry& file, const fs::path& path,
                              const std::vector<fs::path>& folders) {
  std::vector<std::string> list;
  const auto add = [&](const std::string& folder) {
    if (std::ranges::count(list, folder) == 0) list.push_back(folder);
  };
  for (const fs::path& folder : folders) add("$ORIGIN" + Way(path, folder));
  // It may look beside the release for what the site provides.
  for (const std::string& folder : RunpathOf(file)) {
    if (folder.starts_with('$') && !file.is_bundled) add(folder);
  }

  support::Command edits;
  for (const auto& [name, found] : file.needs) {
    if (Contains(name, '/'))
      edits.insert(edits.end(), {"--replace-needed", name, found.filename()});
  }
  const std::string runpath = Join(list, ":");
  if (runpath == file.linking.runpath.value_or(file.linking.rpath)) return edits;
  if (runpath.empty()) {
    edits.emplace_back("--remove-rpath");
  } else {
    if (!file.linking.runpath && !file.linking.rpath.empty()) edits.emplace_back("--force-rpath");
    edits.insert(edits.end(), {"--set-rpath", runpath});
  }
  return edits;
}

std::string RelocatedPackageFile(const Tree& tree, const fs::path& path) {
  std::string old = support::ReadFile(tree.At(path).source);
  const std::string prefix = PrefixIn(old);
  if (prefix.size() < 2) return old;
  // The tree is the prefix, or else it is a DESTDIR that holds it.
  const fs::path staged = fs::path(prefix).relative_path();
  const std::string way = Way(path, tree.entries().contains(staged) ? staged : "");
  std::string text;
  for (std::string line : support::Lines(old)) {
    if (line.starts_with("prefix=")) line = "prefix=${pcfiledir}" + way;
    for (const std::string before : {"=", "-I", "-L", ",", " "}) {
      for (size_t at = 0; (at = (line + "/").find(before + prefix + "/", at)) != line.npos;) {
        line.replace(at += before.size(), prefix.size(), "${prefix}");
      }
    }
    text += line + "\n";
  }
  return text;
}

std::vector<std::string> PrefixWarnings(const Tree& tree) {
  std::set<std::string> prefixes = {tree.root()};
  for (const auto& [path, entry] : tree.entries()) {
    if (path.extension() == ".pc" && entry.kind == Entry::Kind::kData) {
      prefixes.insert(PrefixIn(support::ReadFile(entry.source)));
    }
  }
  // Programs name these for other reasons.
  for (const char* common : {"", "/", "/usr"}) prefixes.erase(common);

  std::vector<std::string> warnings;
  for (const auto& [path, entry] : tree.entries()) {
    const bool is_read = (entry.is_linked() || entry.kind == Entry::Kind::kData) &&
                         path.extension() != ".pc" && path.extension() != ".la" &&
                         !Contains(path.string(), "share/doc/") &&
                         !Contains(path.string(), "share/man/");
    const StatusOr<MappedFile> file = is_read ? MapFile(entry.source) : StatusOr<MappedFile>();
    for (const std::string& prefix : prefixes) {
      if (!file.ok() || !Contains(DataOf(entry, file->bytes), prefix + "/")) continue;
      warnings.push_back(Cat(Printable(path.string()), " names ", Printable(prefix),
                             ", and may look there for files that have moved with it."));
    }
  }
  return warnings;
}

}  // namespace marchkit::release
