// Inspects the files of a wheel, a zip or tar archive or a Debian package, in memory.

#ifndef MARCHKIT_TOOLS_AUDIT_PACKAGE_H_
#define MARCHKIT_TOOLS_AUDIT_PACKAGE_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "toolchain/support/status.h"
#include "tools/audit/facts.h"
#include "tools/audit/inspect.h"

namespace marchkit::audit {

enum class PackageKind : uint8_t { kWheel, kZip, kTar, kDebian };

// Goes by the content. Only a wheel is known by its name.
std::optional<PackageKind> KindOfPackage(const std::filesystem::path& path, Bytes bytes);

// All paths are relative, and none has a dot or two dots as a part.
struct Package {
  std::map<std::filesystem::path, StatusOr<Facts>> files;  // With what InspectBytes says of each.
  std::map<std::filesystem::path, std::filesystem::path> links;
  std::set<std::filesystem::path> folders;  // Those with an entry of their own.
};

StatusOr<Package> InspectPackage(PackageKind kind, Bytes bytes, const Scope& scope,
                                 const Progress& progress = {});

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_PACKAGE_H_
