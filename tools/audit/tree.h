// Follows paths as the kernel will on the user's machine, where only the shipped files are.

#ifndef MARCHKIT_TOOLS_AUDIT_TREE_H_
#define MARCHKIT_TOOLS_AUDIT_TREE_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

namespace marchkit::audit {

class Tree {
 public:
  struct Node {
    enum class Type : uint8_t { kNone, kFolder, kFile, kLink };
    Type type = Type::kNone;
    std::filesystem::path target;  // Of a link.
  };

  struct Found {
    Node::Type type = Node::Type::kNone;
    std::filesystem::path real;  // Absolute within the tree, and without links.
    bool shipped = false;
  };

  // The disk. All of it counts as shipped, as for a file that is named alone.
  static Tree Disk();
  // The disk, of which only what lies in these folders, or is one of these files, is shipped.
  static Tree Within(std::set<std::filesystem::path> real_paths);
  // An empty package. One that is `installed` at the root can be reached by absolute paths.
  static Tree Packed(bool installed);

  // Puts something into a package, with the folders above it. The path is absolute.
  void Add(const std::filesystem::path& path, Node node);

  bool on_disk() const { return on_disk_; }
  bool installed() const { return installed_; }

  Found Find(const std::filesystem::path& absolute);

 private:
  const Node& Look(const std::filesystem::path& real);
  bool Ships(const std::filesystem::path& real) const;

  bool on_disk_ = true;
  bool installed_ = false;
  std::optional<std::set<std::filesystem::path>> boundary_;
  std::map<std::filesystem::path, Node> nodes_;
};

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_TREE_H_
