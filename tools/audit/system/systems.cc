#include "tools/audit/system/systems.h"

#include <algorithm>
#include <mutex>
#include <ranges>
#include <utility>

#include "toolchain/support/text.h"
#include "tools/audit/system/tables.h"

namespace marchkit::audit {
namespace {

// What comes with glibc on every system, besides its loader.
constexpr std::string_view kGlibcLibraries =
    "libc.so.6 libm.so.6 libdl.so.2 librt.so.1 libpthread.so.0 libutil.so.1 libanl.so.1 "
    "libresolv.so.2";
constexpr std::string_view kGccLibraries = "libstdc++.so.6 libgcc_s.so.1";

constexpr std::pair<std::string_view, std::string_view> kDependencies[] = {
    {"libstdc++.so.6", "libm.so.6 libc.so.6 libgcc_s.so.1"},
    {"librt.so.1", "libc.so.6 libpthread.so.0"},
    {"libanl.so.1", "libpthread.so.0 libc.so.6"},
    {"libmvec.so.1", "libm.so.6 libc.so.6"}};

bool IsGlibc(std::string_view library) {
  return HasField(kGlibcLibraries, library) || library.starts_with("ld") ||
         library == "libmvec.so.1" || library == "libnsl.so.1" || library == kNonshared;
}

template <typename Map>
typename Map::mapped_type At(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? typename Map::mapped_type() : found->second;
}

auto Values(const auto& range) {
  return std::ranges::subrange(range.first, range.second) | std::views::values;
}

AbiSet Policies() {
  return AbisWhere([](const Abi& abi) { return abi.is_policy(); });
}

}  // namespace

const Systems& Systems::Of(const Platform& platform) {
  static std::once_flag once[std::size(kPlatforms)];
  static const Systems* all[std::size(kPlatforms)];
  const size_t index = &platform - kPlatforms;
  std::call_once(once[index], [&] { all[index] = new Systems(platform); });
  return *all[index];
}

Systems::Systems(const Platform& platform) : platform_(platform), covering_(~Policies()) {
  AddPolicies();
  AddSymbols();
}

void Systems::AddPolicies() {
  for (const Group& group : PolicyTable()) {
    const std::string_view kind = group.key[0], subject = group.key[1];
    const AbiSet abis = Policies() & (group.key[2] == "musllinux_1" ? WithMusl : WithGlibc)(
                                         group.Number(3), group.Number(4));
    for (const std::string_view word : group.words) {
      if (kind == "architectures" && word == platform_.name) covering_ |= abis;
      if (kind == "libraries") allowed_libraries_[word] |= abis;
      if (kind == "versions" && subject == platform_.name) allowed_versions_[word] |= abis;
      if (kind == "blacklist") forbidden_[word][subject] |= abis;
    }
  }
}

void Systems::AddSymbols() {
  for (const Group& group : SymbolTable(platform_)) {
    const std::string_view library = group.key[0],
                           version = group.key[1] == "-" ? "" : group.key[1];
    const int first = group.Number(2), gone = group.Number(3), hidden = group.Number(4);
    AbiSet abis = Reaching(version);
    if (library == kMusl) abis &= WithMusl(first, gone);
    if (IsGlibc(library)) abis &= WithGlibc(first, gone);
    const AbiSet by_name = abis & (WithGlibc(0, hidden) | WithMusl(0, hidden));
    for (const std::string_view name : group.words) {
      symbols_.emplace(name, Definition{library, version, abis, by_name});
    }
    libraries_.insert(library);
    versions_.insert(version);
  }
  if (&platform_ == &kX8664) return;
  // For the other libraries, a name is taken to be there when it is on x86-64.
  for (auto [name, definition] : Of(kX8664).symbols_) {
    if (definition.library == kX8664.loader_name()) definition.library = platform_.loader_name();
    if (!libraries_.contains(definition.library)) symbols_.emplace(name, definition);
  }
}

AbiSet Systems::Reaching(std::string_view version) const {
  const std::optional<KnownVersion> known = ParseVersion(version);
  if (!known) return ~AbiSet();
  const std::string_view family = known->family;
  const Numbers& number = known->number;
  const AbiSet allowed = At(allowed_versions_, version);
  return AbisWhere([&](const Abi& abi) {
    if (!abi.has_glibc()) return family != "GLIBC";  // musl's loader pays no heed to versions.
    if (number.empty()) return false;
    // For glibc, a policy's name says as much as its list does.
    if (family == "GLIBC") return number <= Numbers{2, abi.release, kNever};
    if (abi.is_policy()) return (allowed & abi.bit()).any();
    if (family == "GLIBCXX") return number <= abi.glibcxx;
    if (family == "CXXABI") return number <= abi.cxxabi;
    return family != "GCC" || number <= abi.gcc;
  });
}

std::string_view Systems::TableName(std::string_view library) const {
  if (!library.starts_with("libc.musl-") && !library.starts_with('/')) return library;
  if (library == platform_.loader) return platform_.loader_name();
  const bool is_musl = library == Cat("libc.musl-", platform_.musl_library, ".so.1") ||
                       library == Cat("/lib/ld-musl-", platform_.musl_loader, ".so.1");
  return is_musl ? kMusl : library;
}

AbiSet Systems::Promising(std::string_view library) const {
  library = TableName(library);
  if (library == platform_.loader_name()) return WithGlibc();
  AbiSet abis = At(allowed_libraries_, library);
  if (HasField(kGlibcLibraries, library) || HasField(kGccLibraries, library)) abis |= ~Policies();
  if (library == "libmvec.so.1") abis |= WithGlibc(22) & ~Policies();
  return abis;
}

bool Systems::Describes(std::string_view library) const {
  library = TableName(library);
  return library == platform_.loader_name() || Of(kX8664).libraries_.contains(library);
}

AbiSet Systems::Versioning(std::string_view library, std::string_view version) const {
  // A marker of the loader's has no symbol, so a table cannot tell which release first had it.
  if (!Describes(library) || version.starts_with("GLIBC_ABI_")) return Reaching(version);
  if (const std::optional<AbiSet> defined = Defining(library, version, version)) {
    return *defined | (Reaching(version) & WithMusl());
  }
  return ParseVersion(version) ? Reaching(version) : WithMusl() | ~Promising(library);
}

std::optional<AbiSet> Systems::Defining(std::string_view library, std::string_view name,
                                        std::string_view version) const {
  library = TableName(library);
  if (!version.empty() && (!libraries_.contains(library) || !versions_.contains(version))) {
    return std::nullopt;
  }
  AbiSet abis;
  for (const Definition& definition : Values(symbols_.equal_range(name))) {
    if (definition.library != library) continue;
    if (version.empty()) {
      abis |= definition.by_name;
    } else if (definition.version == version || definition.version.empty()) {
      abis |= definition.abis;
    }
  }
  return abis;
}

std::optional<Systems::Anywhere> Systems::DefiningAnywhere(std::string_view name) const {
  std::optional<Anywhere> anywhere;
  AbiSet in_musl;
  for (const Definition& definition : Values(symbols_.equal_range(name))) {
    if (definition.library == kMusl) {
      in_musl = definition.by_name;
      continue;
    }
    if (!anywhere) anywhere.emplace();
    if (definition.library != kNonshared) anywhere->abis |= definition.by_name;
    anywhere->of_glibc |= IsGlibc(definition.library);
  }
  if (anywhere) anywhere->abis |= in_musl;
  return anywhere;
}

std::map<std::string_view, AbiSet> Systems::Forbidden(std::string_view name) const {
  return At(forbidden_, name);
}

std::vector<std::string_view> Systems::Dependencies(std::string_view library) const {
  for (const auto& [name, needed] : kDependencies) {
    if (name == library) return Fields(needed);
  }
  if (library == "libc.so.6") return {platform_.loader_name()};
  const bool needs_libc = Describes(library) && TableName(library) != kMusl &&
                          TableName(library) != platform_.loader_name();
  return needs_libc ? Fields("libc.so.6") : Fields("");
}

}  // namespace marchkit::audit
