#include "tools/release/tree.h"

#include <algorithm>

#include "toolchain/support/elf/archive.h"
#include "toolchain/support/elf/mapped_file.h"
#include "toolchain/support/elf/notes.h"
#include "toolchain/support/text.h"
#include "tools/audit/binding.h"
#include "tools/audit/inspect.h"
#include "tools/audit/limits.h"
#include "tools/audit/system/systems.h"
#include "tools/release/layout.h"

namespace marchkit::release {
namespace {

namespace fs = std::filesystem;
using Kind = Entry::Kind;

// Linux's limit.
constexpr int kMostLinks = 40;

void ReadElf(Bytes bytes, Entry& entry) {
  audit::Limits limits;
  limits.skip_cpu = true;
  const StatusOr<audit::Facts> facts = audit::InspectElf(bytes, audit::ScopeOf(limits), {});
  const StatusOr<ElfFile> file = ParseElf(bytes);
  // The audit explains a damaged one.
  if (!facts.ok() || !file.ok() || !facts->linked() || facts->for_gpu) return;
  entry.kind = facts->is_program() ? Kind::kProgram : Kind::kLibrary;
  entry.linking = facts->linking;
  for (const audit::Architecture& architecture : audit::Architectures()) {
    if (architecture.name == entry.linking.platform->name) entry.architecture = &architecture;
  }
  // Linkers put the names ahead of the code.
  const Section *names = file->FindSection(".dynstr"), *code = file->FindSection(".text");
  entry.was_patched = names != nullptr && code != nullptr && names->address > code->address;
  if (const std::optional<CodeNote> guard = ParseNotes(*file).guard) {
    entry.guard = guard->cpu;
    if (audit::FindCpu(entry.guard) == nullptr && entry.architecture != nullptr) {
      entry.guard = Cat(entry.architecture->cpus[0].name, "+", Join(Fields(guard->features), "+"));
    }
  }
}

// Puts the file's folder in the place of $ORIGIN.
fs::path Expanded(std::string_view folder, const fs::path& file) {
  if (!ConsumePrefix(folder, "$ORIGIN") && !ConsumePrefix(folder, "${ORIGIN}")) return folder;
  return file.parent_path().string() + std::string(folder);
}

bool Suits(const fs::path& library, const Entry& user) {
  const StatusOr<MappedFile> mapped = MapFile(library);
  const StatusOr<ElfFile> file = mapped.ok() ? ParseElf(mapped->bytes) : mapped.status();
  return file.ok() && file->machine == user.linking.platform->machine &&
         file->encoding.wide == user.linking.platform->wide;
}

}  // namespace

std::vector<std::string> RunpathOf(const Entry& file) {
  const std::string list = file.linking.runpath.value_or(file.linking.rpath);
  const std::vector<std::string_view> folders = Fields(list, ":");
  return {folders.begin(), folders.end()};
}

Tree::Tree(const support::Plan& plan, const fs::path& root)
    : plan_(plan), root_(fs::canonical(root)) {
  for (const auto& found : fs::recursive_directory_iterator(root_)) {
    Add(found.path().lexically_relative(root_), found.path());
  }
  std::vector<fs::path> linked;
  for (auto& [path, entry] : entries_) {
    if (entry.kind == Kind::kLink) ResolveLink(path, entry);
    if (entry.is_linked()) linked.push_back(path);
  }
  const auto is_code = [](const auto& pair) { return pair.second.kind == Kind::kArchive; };
  if (linked.empty() && std::ranges::none_of(entries_, is_code)) {
    Refuse(plan_, Printable(root.string()) + " has no program or library. Install into it first.");
  }
  for (const fs::path& path : linked) FindNeeds(path);
}

void Tree::Add(const fs::path& path, const fs::path& source) {
  const std::string shown = Printable(source.string());
  if (std::ranges::any_of(path.string(), [](unsigned char c) { return c < ' ' || c == '\\'; })) {
    Refuse(plan_, shown + " has a backslash or a control character in its name. Rename it.");
  }
  Entry& entry = entries_[path];
  entry.source = source;
  const fs::file_status status = fs::symlink_status(source);
  if (fs::is_symlink(status) || fs::is_directory(status)) {
    entry.kind = fs::is_symlink(status) ? Kind::kLink : Kind::kFolder;
    return;
  }
  if (!fs::is_regular_file(status)) Refuse(plan_, shown + " is not a plain file. Remove it.");
  entry.is_executable = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
  const StatusOr<MappedFile> file = MapFile(source);
  if (!file.ok()) Refuse(plan_, Cat(shown, ": ", file.status().message(), "."));
  if (IsArchive(file->bytes) && path.extension() == ".a") entry.kind = Kind::kArchive;
  if (IsElf(file->bytes)) ReadElf(file->bytes, entry);
}

// A tree that was installed with DESTDIR is not where its paths say, so their ends are tried too.
std::optional<fs::path> Tree::Inside(const fs::path& absolute) const {
  fs::path path = (absolute / "").lexically_normal().parent_path();
  if (path == root_) return fs::path();
  if (entries_.contains(path.lexically_relative(root_))) return path.lexically_relative(root_);
  for (path = path.relative_path(); !path.empty();) {
    if (entries_.contains(path)) return path;
    path = path.has_parent_path() ? path.lexically_relative(*path.begin()) : "";
  }
  return std::nullopt;
}

void Tree::ResolveLink(const fs::path& path, Entry& link) {
  const fs::path text = fs::read_symlink(link.source);
  const std::optional<fs::path> target =
      text.is_absolute() ? Inside(text) : (path.parent_path() / text).lexically_normal();
  if (!target || (!target->empty() && *target->begin() == "..")) {
    Refuse(plan_, Cat(Printable(link.source.string()), " is a link to ", Printable(text.string()),
                      ", outside the tree. Put a copy in its place, or remove it."));
  }
  link.target = *target;
}

const Entry& Tree::At(const fs::path& path) const {
  const Entry* entry = &entries_.at(path);
  for (int i = 0; i < kMostLinks && entry->kind == Kind::kLink; ++i) {
    if (entries_.contains(entry->target)) entry = &entries_.at(entry->target);
  }
  return *entry;
}

std::vector<fs::path> Tree::SearchedBy(const fs::path& path) const {
  std::vector<fs::path> folders;
  const Entry& file = At(path);
  if (file.is_bundled) return folders;
  for (const std::string& text : RunpathOf(file)) {
    const fs::path folder = Expanded(text, root_ / path);
    if (const auto inside = folder.is_absolute() ? Inside(folder) : std::nullopt) {
      folders.push_back(*inside);
    }
  }
  return folders;
}

std::optional<fs::path> Tree::FindInside(const fs::path& user, const std::string& name) const {
  const auto is_library = [&](const fs::path& path) {
    return entries_.contains(path) && At(path).kind == Kind::kLibrary &&
           At(path).linking.platform == At(user).linking.platform;
  };
  for (const fs::path& folder : SearchedBy(user)) {
    if (is_library(folder / name)) return folder / name;
  }
  // Otherwise the system's loader was to find it, which looks near the top.
  std::optional<fs::path> best;
  const auto depth = [](const fs::path& path) { return std::ranges::distance(path); };
  for (const auto& [path, entry] : entries_) {
    if (path.filename() == name && is_library(path) && (!best || depth(path) < depth(*best))) {
      best = path;
    }
  }
  return best;
}

std::optional<fs::path> Tree::FindOutside(const Entry& user, const std::string& name) const {
  if (Contains(name, '/')) return Suits(name, user) ? std::optional(name) : std::nullopt;
  // The file's own choice counts even if the target systems have a library of that name.
  for (const std::string& text : RunpathOf(user)) {
    const fs::path folder = Expanded(text, user.source);
    if (!fs::exists(folder / "libc.so.6") && Suits(folder / name, user)) return folder / name;
  }
  const StatusOr<const audit::Abi*> abi = audit::FindAbi(plan_.One("abi"));
  if (!abi.ok()) Refuse(plan_, abi.status().message() + ".");
  if ((audit::Systems::Of(*user.linking.platform).Promising(name) & (*abi)->bit()).any()) {
    return std::nullopt;
  }
  std::vector<std::string> folders = plan_.All("library_folder");
  for (const std::string prefix : {"/usr/local/lib", "/usr/lib", "/lib"}) {
    folders.insert(folders.end(),
                   {Cat(prefix, "/", user.linking.platform->triplet), prefix + "64", prefix});
  }
  for (const fs::path folder : folders) {
    if (Suits(folder / name, user)) return folder / name;
  }
  return std::nullopt;
}

void Tree::FindNeeds(const fs::path& path) {
  audit::Limits limits;
  limits.provided = plan_.All("provided");
  Entry& user = entries_.at(path);
  for (const audit::Library& library : user.linking.libraries) {
    const std::string name = fs::path(library.name).filename();
    if (library.name == user.linking.interpreter) continue;
    std::optional<fs::path> found = FindInside(path, name);
    if (!found && !audit::IsProvided(limits, name)) {
      // The audit explains one that is nowhere.
      const std::optional<fs::path> outside = FindOutside(user, library.name);
      if (!outside) continue;
      found = fs::path(entries_.contains("lib64") && !entries_.contains("lib") ? "lib64" : "lib") /
              name;
      if (entries_.contains(*found)) continue;
      Add(*found, fs::canonical(*outside));
      entries_.at(*found).is_bundled = true;
      FindNeeds(*found);
    }
    if (found) user.needs[library.name] = *found;
  }
}

}  // namespace marchkit::release
