#include "tools/audit/package.h"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "toolchain/support/elf/archive.h"
#include "toolchain/support/text.h"
#include "tools/audit/packed/limits.h"
#include "tools/audit/packed/tar.h"
#include "tools/audit/packed/unpacker.h"
#include "tools/audit/packed/zip.h"

namespace marchkit::audit {
namespace {

namespace fs = std::filesystem;

// Each thread holds one unpacked file, so their number bounds the memory.
constexpr uint64_t kMostThreads = 4;
constexpr uint64_t kBytesPerThread = 1 << 20;
constexpr uint64_t kLongestLink = 4096;

Status BadName(std::string_view name, std::string_view problem) {
  return Status(Fault::kDamaged,
                Cat("a damaged archive: its file ", name, " ", problem, ". Build it again"));
}

StatusOr<fs::path> MemberPath(std::string_view name) {
  fs::path path = fs::path(name).lexically_normal();
  if (path.empty() || path.is_absolute() || *path.begin() == ".." || Contains(name, '\0')) {
    return BadName(name, "would be unpacked outside its folder");
  }
  return path.has_filename() ? path : path.parent_path();
}

struct Job {
  const ZipEntry* entry;
  StatusOr<Facts>* result;
};

// Gives each entry its place in the package. pip unpacks a link as a file with the target's name.
StatusOr<std::vector<Job>> Plan(const std::vector<ZipEntry>& entries, bool has_links,
                                Package& package) {
  std::vector<Job> jobs;
  Unpacker unpacker(kLargestPackage);
  for (const ZipEntry& entry : entries) {
    const StatusOr<fs::path> path = MemberPath(entry.name);
    if (!path.ok()) return path.status();
    if (package.files.contains(*path) || package.links.contains(*path))
      return BadName(entry.name, "is in it twice");
    if (entry.name.ends_with('/')) {
      package.folders.insert(*path);
    } else if (has_links && entry.is_link && entry.size <= kLongestLink) {
      const StatusOr<Bytes> target = Extract(entry, unpacker);
      if (!target.ok()) return target.status();
      package.links[*path] = *target;
    } else {
      jobs.push_back({&entry, &package.files[*path]});
    }
  }
  // The largest first, so that the threads finish together, and each takes its memory once.
  std::ranges::sort(jobs, std::greater(), [](const Job& job) { return job.entry->size; });
  return jobs;
}

void RunJobs(const std::vector<Job>& jobs, Bytes bytes, const Scope& scope,
             const Progress& progress) {
  std::atomic<size_t> next = 0;
  std::atomic<uint64_t> done = 0;
  const auto work = [&](const Progress& report) {
    Unpacker unpacker(kLargestPackage);
    for (size_t i = 0; (i = next++) < jobs.size();) {
      const auto& [entry, result] = jobs[i];
      const auto share = [&](double part) {
        if (!report) return;
        report((static_cast<double>(done) + part * static_cast<double>(entry->packed.size())) /
               static_cast<double>(bytes.size()));
      };
      share(0);
      const StatusOr<Bytes> content = Extract(*entry, unpacker);
      *result = content.ok() ? InspectBytes(*content, scope, share) : content.status();
      done += entry->packed.size();
    }
  };
  {
    const auto threads = std::min<uint64_t>(
        {std::thread::hardware_concurrency(), kMostThreads, bytes.size() / kBytesPerThread});
    std::vector<std::jthread> helpers;
    for (uint64_t i = 1; i < threads; ++i) helpers.emplace_back(work, Progress());
    work(progress);
  }
}

Status InspectZip(Bytes bytes, bool has_links, const Scope& scope, const Progress& progress,
                  Package& package) {
  const StatusOr<std::vector<ZipEntry>> entries = ParseZip(bytes);
  if (!entries.ok()) return entries.status();
  const StatusOr<std::vector<Job>> jobs = Plan(*entries, has_links, package);
  if (jobs.ok()) RunJobs(*jobs, bytes, scope, progress);
  return jobs.status();
}

Status InspectTar(Bytes bytes, const Scope& scope, const Progress& progress, Package& package) {
  // As tar does, this drops leading slashes, and lets a later entry replace an earlier one.
  const auto inside = [](std::string_view name) { return MemberPath(Cat("./", name)); };
  const auto wants = [](Bytes start) { return IsElf(start) || IsArchive(start); };
  return ReadTar(bytes, wants, [&](const TarEntry& entry) {
    if (progress) progress(entry.share);
    const StatusOr<fs::path> path = inside(entry.name);
    if (!path.ok()) return path.status();
    package.files.erase(*path);
    package.links.erase(*path);
    if (entry.type == TarEntry::Type::kFolder) {
      package.folders.insert(*path);
    } else if (entry.type == TarEntry::Type::kLink) {
      package.links[*path] = entry.target;
    } else if (entry.type == TarEntry::Type::kHardLink) {
      const StatusOr<fs::path> original = inside(entry.target);
      if (!original.ok()) return original.status();
      package.links[*path] = original->lexically_relative(path->parent_path());
    } else {
      package.files[*path] = InspectBytes(entry.content, scope);
    }
    return Status();
  });
}

Status InspectDebian(Bytes bytes, const Scope& scope, const Progress& progress, Package& package) {
  const StatusOr<std::vector<Member>> members = ParseArchive(bytes);
  if (!members.ok()) return members.status();
  for (const Member& member : *members) {
    if (member.name.starts_with("data.tar"))
      return InspectTar(member.bytes, scope, progress, package);
  }
  return Status(Fault::kDamaged, "a Debian package without data.tar. Download or build it again");
}

}  // namespace

std::optional<PackageKind> KindOfPackage(const fs::path& path, Bytes bytes) {
  if (Lower(path.extension().string()) == ".whl") return PackageKind::kWheel;
  if (IsElf(bytes)) return std::nullopt;
  if (bytes.starts_with("PK\3\4") || bytes.starts_with("PK\5\6")) return PackageKind::kZip;
  if (bytes.starts_with("!<arch>\ndebian-binary")) return PackageKind::kDebian;
  return MayBeTar(bytes) && !IsArchive(bytes) ? std::optional(PackageKind::kTar) : std::nullopt;
}

StatusOr<Package> InspectPackage(PackageKind kind, Bytes bytes, const Scope& scope,
                                 const Progress& progress) {
  Package package;
  const Status status =
      kind == PackageKind::kTar ? InspectTar(bytes, scope, progress, package)
      : kind == PackageKind::kDebian
          ? InspectDebian(bytes, scope, progress, package)
          : InspectZip(bytes, kind == PackageKind::kZip, scope, progress, package);
  if (!status.ok()) return status;
  return package;
}

}  // namespace marchkit::audit
