#include "tools/audit/survey.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "tools/audit/elf/file.h"
#include "tools/audit/inspect.h"
#include "tools/audit/mapped_file.h"

namespace marchkit::audit {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostSearchFolders = 4096;

// Says what a file is instead. NotFound marks all that a folder's audit passes over.
absl::Status NotElf(Bytes bytes) {
  const Bytes start = bytes.substr(0, 4096);
  if (bytes.empty()) return absl::NotFoundError("an empty file");
  for (const std::string_view command : {"GROUP", "INPUT", "OUTPUT_FORMAT"}) {
    if (!start.starts_with("#!") && (absl::StrContains(start, absl::StrCat(command, "(")) ||
                                     absl::StrContains(start, absl::StrCat(command, " (")))) {
      return absl::NotFoundError("a linker script, not a library. Audit the files that it names");
    }
  }
  if (start.starts_with("PK\3\4") || start.starts_with("\x1f\x8b")) {
    return absl::NotFoundError("a compressed archive. Unpack it, and audit the folder");
  }
  return absl::NotFoundError("not an ELF file or a static archive");
}

absl::StatusOr<Facts> InspectFile(const fs::path& path, const Progress& progress) {
  const absl::StatusOr<MappedFile> file = MapFile(path);
  if (!file.ok()) return file.status();
  if (IsElf(file->bytes)) return InspectElf(file->bytes, progress);
  if (!IsArchive(file->bytes)) return NotElf(file->bytes);

  absl::StatusOr<std::vector<Member>> members = ParseArchive(file->bytes);
  if (!members.ok()) return members.status();
  std::vector<MappedFile> outside;
  for (Member& member : *members) {
    if (!IsThinArchive(file->bytes)) break;
    absl::StatusOr<MappedFile> mapped = MapFile(path.parent_path() / member.name);
    if (!mapped.ok()) {
      return absl::DataLossError(
          absl::StrCat("member ", member.name, ": ", mapped.status().message()));
    }
    member.bytes = outside.emplace_back(*std::move(mapped)).bytes;
  }
  return InspectMembers(*members, progress);
}

// Returns the paths that start with $ORIGIN in a list. For a file that is reached
// through a link, the loader's $ORIGIN is the link's folder if it is a library,
// and the target's if it is a program; both are tried.
std::vector<fs::path> OriginPaths(const fs::path& file, std::string_view list) {
  std::error_code ignored;
  const fs::path origins[] = {file.has_parent_path() ? file.parent_path() : ".",
                              fs::canonical(file, ignored).parent_path()};
  std::vector<fs::path> paths;
  for (const fs::path& origin : origins) {
    for (std::string_view entry : absl::StrSplit(list, ':')) {
      if (absl::ConsumePrefix(&entry, "$ORIGIN") || absl::ConsumePrefix(&entry, "${ORIGIN}")) {
        if (paths.size() < kMostSearchFolders)
          paths.emplace_back(origin.string() + std::string(entry));
      }
    }
  }
  return paths;
}

class Surveyor {
 public:
  explicit Surveyor(const SurveyProgress& progress) : progress_(progress) {}

  void AddArgument(const fs::path& path) {
    std::error_code error;
    if (!fs::is_directory(path, error)) {
      AddFile(path, /*optional=*/false);
      return;
    }
    const size_t before = reached_;
    std::vector<fs::path> files;
    // Links to folders are not followed, so there is no cycle to fall into.
    for (std::vector<fs::path> folders = {path}; !folders.empty();) {
      const fs::path folder = std::move(folders.back());
      folders.pop_back();
      for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
           entry.increment(error)) {
        std::error_code unknown;
        (fs::is_directory(entry->symlink_status(unknown)) ? folders : files).push_back(*entry);
      }
      if (error) survey_.problems.push_back({folder, error.message()});
    }
    std::ranges::sort(files);
    for (const fs::path& file : files) AddFile(file, /*optional=*/true);
    if (reached_ == before) survey_.problems.push_back({path, "a folder with no ELF file in it"});
  }

  // Finds libraries as the loader does. RUNPATH serves one file, and RPATH also
  // the libraries that the file loads, so a file is looked at again whenever it
  // inherits a folder.
  void FollowLibraries() {
    std::vector<std::set<fs::path>> inherited(survey_.files.size());
    std::set<size_t> pending;
    for (size_t i = 0; i < survey_.files.size(); ++i) pending.insert(i);
    while (!pending.empty()) {
      const size_t index = pending.extract(pending.begin()).value();
      const Facts& facts = survey_.files[index];
      std::vector<fs::path> folders = OriginPaths(facts.path, facts.runpath.value_or(facts.rpath));
      std::set<fs::path> bequest = inherited[index];
      if (!facts.runpath) {
        bequest.insert(folders.begin(), folders.end());
        folders.insert(folders.end(), inherited[index].begin(), inherited[index].end());
      }
      for (size_t i = 0; i < survey_.files[index].libraries.size(); ++i) {
        const std::optional<size_t> found = FindLibrary(index, i, folders);
        if (!found) continue;
        if (*found == inherited.size()) pending.insert(*found);
        inherited.resize(survey_.files.size());
        for (const fs::path& folder : bequest) {
          if (inherited[*found].insert(folder).second) pending.insert(*found);
        }
      }
    }
  }

  Survey& survey() { return survey_; }

 private:
  // Returns the file's place in the survey.
  std::optional<size_t> AddFile(const fs::path& path, bool optional) {
    std::error_code error;
    const fs::path identity = fs::canonical(path, error);
    if (const auto known = known_.find(identity); !error && known != known_.end()) {
      ++reached_;
      return known->second;
    }
    absl::StatusOr<Facts> facts = InspectFile(path, [&](double share) { progress_(path, share); });
    if (optional && (absl::IsNotFound(facts.status()) || absl::IsUnimplemented(facts.status()))) {
      ++survey_.passed_over;
      return std::nullopt;
    }
    ++reached_;
    if (!facts.ok()) {
      survey_.problems.push_back({path, std::string(facts.status().message())});
      return known_[identity] = std::nullopt;
    }
    facts->path = path;
    survey_.files.push_back(*std::move(facts));
    return known_[identity] = survey_.files.size() - 1;
  }

  std::optional<size_t> FindLibrary(size_t file, size_t library,
                                    const std::vector<fs::path>& folders) {
    const std::string name = survey_.files[file].libraries[library].name;
    std::vector<fs::path> candidates = OriginPaths(survey_.files[file].path, name);
    for (const fs::path& folder : folders) {
      if (!absl::StrContains(name, '/')) candidates.push_back(folder / name);
    }
    for (fs::path candidate : candidates) {
      std::error_code error;
      if (!fs::is_regular_file(candidate, error)) continue;
      // Shorter, unless it would skip a link.
      if (fs::equivalent(candidate, candidate.lexically_normal(), error)) {
        candidate = candidate.lexically_normal();
      }
      const std::optional<size_t> found = AddFile(candidate, /*optional=*/false);
      if (found) survey_.files[file].libraries[library].shipped_as = survey_.files[*found].path;
      return found;
    }
    return std::nullopt;
  }

  const SurveyProgress& progress_;
  Survey survey_;
  std::map<fs::path, std::optional<size_t>> known_;
  size_t reached_ = 0;
};

}  // namespace

Survey SurveyPaths(const std::vector<std::string>& paths, const SurveyProgress& progress) {
  Surveyor surveyor(progress);
  for (const std::string& path : paths) surveyor.AddArgument(path);
  surveyor.FollowLibraries();
  return std::move(surveyor.survey());
}

}  // namespace marchkit::audit
