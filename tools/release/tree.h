// An installed tree, as `make install` leaves it, with the outside libraries that its files load.

#ifndef MARCHKIT_TOOLS_RELEASE_TREE_H_
#define MARCHKIT_TOOLS_RELEASE_TREE_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "toolchain/support/plan.h"
#include "tools/audit/code/cpus.h"
#include "tools/audit/linking.h"

namespace marchkit::release {

struct Entry {
  enum class Kind : uint8_t { kFolder, kLink, kData, kArchive, kLibrary, kProgram };
  Kind kind = Kind::kData;
  std::filesystem::path source;
  std::filesystem::path target;  // Of a link: a path in the tree.
  bool is_executable = false;
  bool is_bundled = false;  // Whether it comes from outside the tree.

  // Of a program or a shared library:
  bool was_patched = false;  // By patchelf, after which objcopy may break it.
  const audit::Architecture* architecture = nullptr;  // Null unless the auditor knows its CPUs.
  std::string guard;  // The CPU of its start-up guard, as the auditor takes it.
  audit::Linking linking;
  std::map<std::string, std::filesystem::path> needs;  // The paths of those that the tree has.

  bool is_linked() const { return kind == Kind::kLibrary || kind == Kind::kProgram; }
};

// Paths are relative to its top. What cannot be shipped ends the program, with a message.
class Tree {
 public:
  // The plan says which libraries the target systems have, and where else to look for the others.
  Tree(const support::Plan& plan, const std::filesystem::path& root);

  const std::filesystem::path& root() const { return root_; }
  const std::map<std::filesystem::path, Entry>& entries() const { return entries_; }

  // Follows links.
  const Entry& At(const std::filesystem::path& path) const;

  // Returns the tree's own folders among those of a file's RUNPATH or RPATH.
  std::vector<std::filesystem::path> SearchedBy(const std::filesystem::path& path) const;

 private:
  void Add(const std::filesystem::path& path, const std::filesystem::path& source);
  void ResolveLink(const std::filesystem::path& path, Entry& link);
  void FindNeeds(const std::filesystem::path& path);
  std::optional<std::filesystem::path> Inside(const std::filesystem::path& absolute) const;
  std::optional<std::filesystem::path> FindInside(const std::filesystem::path& user,
                                                  const std::string& name) const;
  std::optional<std::filesystem::path> FindOutside(const Entry& user,
                                                   const std::string& name) const;

  const support::Plan& plan_;
  std::filesystem::path root_;
  std::map<std::filesystem::path, Entry> entries_;
};

// Returns the entries of a file's RUNPATH or RPATH.
std::vector<std::string> RunpathOf(const Entry& file);

}  // namespace marchkit::release

#endif  // MARCHKIT_TOOLS_RELEASE_TREE_H_
