#include "tools/audit/tree.h"

#include <system_error>
#include <utility>
#include <vector>

namespace marchkit::audit {
namespace {

namespace fs = std::filesystem;
using Type = Tree::Node::Type;

constexpr int kMostLinks = 40;  // As in Linux.

// Puts a path's parts on a stack, so that the first comes off first.
void Push(const fs::path& path, std::vector<fs::path>& parts) {
  const fs::path relative = path.relative_path();
  const std::vector<fs::path> more(relative.begin(), relative.end());
  parts.insert(parts.end(), more.rbegin(), more.rend());
}

}  // namespace

Tree Tree::Disk() { return {}; }

Tree Tree::Within(std::set<fs::path> real_paths) {
  Tree tree;
  tree.boundary_ = std::move(real_paths);
  return tree;
}

Tree Tree::Packed(bool installed) {
  Tree tree;
  tree.on_disk_ = false;
  tree.installed_ = installed;
  return tree;
}

void Tree::Add(const fs::path& path, Node node) {
  nodes_[path] = std::move(node);
  for (fs::path folder = path.parent_path(); nodes_.try_emplace(folder, Type::kFolder).second;) {
    folder = folder.parent_path();
  }
}

const Tree::Node& Tree::Look(const fs::path& real) {
  static const Node none;
  if (const auto known = nodes_.find(real); known != nodes_.end()) return known->second;
  if (!on_disk_) return none;
  std::error_code error;
  const fs::file_status status = fs::symlink_status(real, error);
  Node& node = nodes_[real];
  if (fs::is_directory(status)) node.type = Type::kFolder;
  if (fs::is_regular_file(status)) node.type = Type::kFile;
  if (fs::is_symlink(status)) node = {Type::kLink, fs::read_symlink(real, error)};
  return node;
}

bool Tree::Ships(const fs::path& real) const {
  if (!boundary_) return true;
  for (fs::path path = real; !boundary_->contains(path); path = path.parent_path()) {
    if (!path.has_relative_path()) return false;
  }
  return true;
}

Tree::Found Tree::Find(const fs::path& absolute) {
  Found found = {Type::kFolder, "/", true};
  std::vector<fs::path> parts;
  Push(absolute, parts);
  for (int links = 0; !parts.empty();) {
    const fs::path part = std::move(parts.back());
    parts.pop_back();
    if (found.type != Type::kFolder) return {};
    if (part.empty() || part == ".") continue;
    if (part == "..") {
      if (!on_disk_ && !installed_ && found.real == "/") return {};
      found.real = found.real.parent_path();
      continue;
    }
    const Node& node = Look(found.real / part);
    if (node.type != Type::kLink) {
      found.type = node.type;
      found.real /= part;
      continue;
    }
    if (++links > kMostLinks) return {};
    if (node.target.is_absolute()) {
      // Such a link still points at this machine once it has been shipped.
      if (!on_disk_ && !installed_) return {};
      if (boundary_ && Ships(found.real) && !boundary_->contains("/")) found.shipped = false;
      found.real = "/";
    }
    Push(node.target, parts);
  }
  found.shipped &= Ships(found.real);
  return found;
}

}  // namespace marchkit::audit
