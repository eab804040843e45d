#include "tools/audit/survey.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <system_error>
#include <utility>

#include "toolchain/support/elf/mapped_file.h"
#include "toolchain/support/status.h"
#include "toolchain/support/text.h"
#include "tools/audit/debug_names.h"
#include "tools/audit/package.h"
#include "tools/audit/search.h"
#include "tools/audit/tree.h"
#include "tools/audit/wheel.h"

namespace marchkit::audit {
namespace {

namespace fs = std::filesystem;
using Type = Tree::Node::Type;

StatusOr<Facts> InspectThinArchive(const fs::path& path, Bytes bytes, const Scope& scope,
                                   const Progress& progress) {
  StatusOr<std::vector<Member>> members = ParseArchive(bytes);
  if (!members.ok()) return members.status();
  struct Outside {
    MappedFile file;
    std::vector<Member> members;  // If it is an archive itself.
  };
  std::map<std::string_view, Outside> outside;
  for (Member& member : *members) {
    const auto bad = [&](std::string_view why) {
      return Status(Fault::kDamaged, Cat("member ", member.name, ": ", why));
    };
    if (!outside.contains(member.name)) {
      const StatusOr<MappedFile> mapped = MapFile(path.parent_path() / member.name);
      if (!mapped.ok()) return bad(mapped.status().message());
      const StatusOr<std::vector<Member>> inner =
          IsArchive(mapped->bytes) ? ParseArchive(mapped->bytes) : std::vector<Member>();
      if (!inner.ok()) return bad(inner.status().message());
      outside[member.name] = {*mapped, *inner};
    }
    const auto& [file, inner] = outside[member.name];
    member.bytes = file.bytes;
    if (member.inner_offset == 0) continue;
    const auto found = std::ranges::lower_bound(inner, member.inner_offset, {}, &Member::offset);
    if (found == inner.end() || found->offset != member.inner_offset)
      return bad("it has changed since. Pack the thin archive again");
    member = *found;
  }
  return InspectMembers(*members, scope, progress);
}

StatusOr<Facts> InspectFile(const fs::path& path, const Scope& scope, const Progress& progress) {
  const StatusOr<MappedFile> file = MapFile(path);
  if (!file.ok()) return file.status();
  return IsThinArchive(file->bytes) ? InspectThinArchive(path, file->bytes, scope, progress)
                                    : InspectBytes(file->bytes, scope, progress);
}

// Both are empty for a path that leads nowhere.
fs::path Real(const fs::path& path) {
  std::error_code error;
  return fs::canonical(path, error);
}
fs::path RealFolder(const fs::path& file) {
  return Real(file.has_parent_path() ? file.parent_path() : ".");
}

class Surveyor {
 public:
  Surveyor(const std::vector<std::string>& paths, const Scope& scope, SurveyProgress progress)
      : scope_(scope), progress_(std::move(progress)) {
    std::set<fs::path> named;
    for (const std::string& path : paths) named.insert(Real(path));
    within_ = Tree::Within(std::move(named));
  }

  void AddArgument(const fs::path& path) {
    std::error_code error;
    if (fs::is_directory(path, error)) return AddFolder(path);
    const StatusOr<MappedFile> file = MapFile(path);
    const std::optional<PackageKind> kind =
        file.ok() ? KindOfPackage(path, file->bytes) : std::nullopt;
    if (!kind) {
      AddFile(path, disk_, /*optional=*/false);
    } else if (packages_seen_.insert(Real(path)).second) {
      AddPackage(path, *kind, file->bytes);
    }
  }

  void AddBytes(const fs::path& path, Bytes bytes) {
    if (const std::optional<PackageKind> kind = KindOfPackage(path, bytes))
      return AddPackage(path, *kind, bytes);
    Record(path, InspectBytes(bytes, scope_),
           {&packages_.emplace_back(Tree::Packed(false)), 0, {"/"}}, /*optional=*/false);
  }

  Survey Finish() && {
    FindProcesses(
        survey_, homes_, [&](const Home& home, const fs::path& path, const Tree::Found& found) {
          const auto known = known_.find({home.origin, found.real});
          if (known != known_.end()) return known->second;
          const bool is_wanted = home.tree->on_disk() && !scope_.is_provided(path.filename());
          return is_wanted ? AddFile(Shown(path), *home.tree, /*optional=*/false) : std::nullopt;
        });
    return std::move(survey_);
  }

 private:
  // Returns a short path for a library that was found, relative if the user's paths are.
  fs::path Shown(const fs::path& absolute) const {
    const fs::path path = RealFolder(absolute) / absolute.filename();
    return homes_.empty() || fs::path(survey_.files[0].path).is_absolute()
               ? path
               : path.lexically_proximate(Real("."));
  }

  void AddFolder(const fs::path& path) {
    const size_t before = reached_;
    std::vector<fs::path> files;
    // Links to folders are not followed, so there is no cycle to fall into.
    for (std::vector<fs::path> folders = {path}; !folders.empty();) {
      const fs::path folder = std::move(folders.back());
      folders.pop_back();
      std::error_code error;
      for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
           entry.increment(error)) {
        std::error_code unknown;
        (fs::is_directory(entry->symlink_status(unknown)) ? folders : files).push_back(*entry);
      }
      if (error) survey_.problems.push_back({folder, error.message()});
    }
    std::ranges::sort(files);
    for (const fs::path& file : files) AddFile(file, within_, /*optional=*/true);
    if (reached_ == before)
      survey_.problems.push_back(
          {path, "a folder with no ELF file in it. To audit a package there, name it itself"});
  }

  // Its files get the paths that they would have if the package were a folder.
  void AddPackage(const fs::path& path, PackageKind kind, Bytes bytes) {
    const bool is_wheel = kind == PackageKind::kWheel;
    const StatusOr<std::vector<WheelTag>> tags =
        ParseWheelTags(is_wheel ? path.filename().string() : "");
    StatusOr<Package> package =
        tags.ok()
            ? InspectPackage(kind, bytes, scope_, [&](double share) { progress_(path, share); })
            : tags.status();
    if (!package.ok()) {
      survey_.problems.push_back({path, package.status().message()});
      return;
    }
    Tree& tree = packages_.emplace_back(Tree::Packed(kind == PackageKind::kDebian));
    for (const fs::path& folder : package->folders) tree.Add("/" / folder, {Type::kFolder, {}});
    for (const auto& [link, target] : package->links) tree.Add("/" / link, {Type::kLink, target});
    const size_t before = reached_, first = survey_.files.size();
    for (auto& [name, facts] : package->files) {
      const fs::path real = "/" / (is_wheel ? InstalledPath(name) : name);
      const Home home = {&tree, packages_.size(), {real.parent_path()}, is_wheel};
      if (const std::optional<size_t> place =
              Record(path / name, std::move(facts), home, /*optional=*/true)) {
        tree.Add(real, {Type::kFile, {}});
        known_[{home.origin, real}] = place;
      } else if (real.has_relative_path()) {
        tree.Add(real.parent_path(), {Type::kFolder, {}});
      }
    }
    if (!tags->empty()) survey_.wheels.push_back({path, *tags, first, survey_.files.size()});
    if (reached_ == before) {
      survey_.problems.push_back(
          {path, is_wheel
                     ? "a wheel with no ELF file in it"
                     : "an archive with no ELF file in it. Archives within it are not opened"});
    }
  }

  // Returns the file's place in the survey.
  std::optional<size_t> AddFile(const fs::path& path, Tree& tree, bool optional) {
    const fs::path real = Real(path);
    if (const auto known = known_.find({0, real}); !real.empty() && known != known_.end()) {
      ++reached_;
      return known->second;
    }
    StatusOr<Facts> facts =
        InspectFile(path, scope_, [&](double share) { progress_(path, share); });
    // A program's $ORIGIN is its own folder. A library's is that of the path it is opened by.
    Home home = {&tree, 0, {real.parent_path()}};
    if (facts.ok()) {
      NameFromDebugFile(real, *facts);
      if (!facts->is_program() && RealFolder(path) != home.folders[0])
        home.folders.insert(home.folders.begin(), RealFolder(path));
    }
    const size_t before = reached_;
    const std::optional<size_t> place = Record(path, std::move(facts), home, optional);
    if (reached_ > before) known_[{0, real}] = place;
    return place;
  }

  std::optional<size_t> Record(const fs::path& path, StatusOr<Facts> facts, const Home& home,
                               bool optional) {
    if (optional && (facts.status().fault() == Fault::kNotFound ||
                     facts.status().fault() == Fault::kUnsupported)) {
      ++survey_.passed_over;
      return std::nullopt;
    }
    ++reached_;
    if (!facts.ok()) {
      survey_.problems.push_back({path, facts.status().message()});
      return std::nullopt;
    }
    facts->path = path;
    survey_.files.push_back(*std::move(facts));
    homes_.push_back(home);
    return survey_.files.size() - 1;
  }

  const Scope& scope_;
  const SurveyProgress progress_;
  Tree disk_ = Tree::Disk();
  Tree within_;  // The named folders.
  std::deque<Tree> packages_;
  std::set<fs::path> packages_seen_;
  Survey survey_;
  std::vector<Home> homes_;
  // By the number of the package, or 0 for the disk, and the real path there.
  std::map<std::pair<size_t, fs::path>, std::optional<size_t>> known_;
  size_t reached_ = 0;
};

}  // namespace

Survey SurveyPaths(const std::vector<std::string>& paths, const Scope& scope,
                   const SurveyProgress& progress) {
  Surveyor surveyor(paths, scope, progress);
  for (const std::string& path : paths) surveyor.AddArgument(path);
  return std::move(surveyor).Finish();
}

Survey SurveyBytes(const std::string& path, Bytes bytes, const Scope& scope) {
  Surveyor surveyor({}, scope, [](const std::string&, double) {});
  surveyor.AddBytes(path, bytes);
  return std::move(surveyor).Finish();
}

}  // namespace marchkit::audit
