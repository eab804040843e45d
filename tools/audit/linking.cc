#include "tools/audit/linking.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "toolchain/support/text.h"
#include "tools/audit/requirements.h"

namespace marchkit::audit {
namespace {

size_t HashOf(std::string_view text) {
  return text.empty() ? 0 : std::hash<std::string_view>()(text);
}

bool IsGlobal(const Symbol& symbol) { return symbol.binding != STB_LOCAL && !symbol.name.empty(); }

VersionName VersionOf(const Dynamic& dynamic, const Symbol& symbol) {
  const auto found = dynamic.version_names.find(symbol.version);
  return symbol.version <= VER_NDX_GLOBAL || found == dynamic.version_names.end() ? VersionName()
                                                                                  : found->second;
}

// The loader looks a symbol up only for a relocation. One that is copied into a program counts as
// defined there. Without the relocations, its version tells that it comes from a library.
std::vector<Import> DynamicImports(const ElfFile& file, const Dynamic& dynamic) {
  std::vector<bool> wanted(dynamic.symbols.size());
  for (const Relocation& relocation : dynamic.relocations) {
    if (relocation.symbol < wanted.size() && (relocation.type == RelocationTypesOf(file).copy ||
                                              !dynamic.symbols[relocation.symbol].defined())) {
      wanted[relocation.symbol] = true;
    }
  }
  std::vector<Import> imports;
  for (size_t i = 0; i < wanted.size(); ++i) {
    const Symbol& symbol = dynamic.symbols[i];
    const auto [library, version] = VersionOf(dynamic, symbol);
    const bool is_import =
        IsX8664(file) || IsAarch64(file) ? wanted[i] : !symbol.defined() || !library.empty();
    if (!is_import || !IsGlobal(symbol)) continue;
    imports.push_back({std::string(symbol.name), std::string(library),
                       std::string(library.empty() ? "" : version), symbol.binding == STB_WEAK});
  }
  return imports;
}

std::vector<Import> ObjectImports(const ElfFile& file) {
  std::vector<Import> imports;
  for (const Symbol& symbol : file.symbols) {
    if (symbol.defined() || symbol.binding != STB_GLOBAL) continue;
    // The directive .symver gives NAME@VERSION.
    const std::vector<std::string_view> parts = Fields(symbol.name, "@");
    if (parts.empty()) continue;
    imports.push_back({std::string(parts[0]), "", std::string(parts.size() > 1 ? parts[1] : "")});
  }
  return imports;
}

std::vector<Version> NeededVersions(const Dynamic& dynamic, bool is_musl) {
  std::vector<Version> versions;
  for (const VersionNeed& need : dynamic.versions) {
    versions.push_back({std::string(need.library),
                        std::string(need.version),
                        {need.symbols.begin(), need.symbols.end()}});
    std::ranges::sort(versions.back().symbols);
  }
  // lld packs relocations without saying so on request; an old loader then crashes.
  if (dynamic.Has(kRelrTag) && !dynamic.libraries.empty() && !is_musl &&
      std::ranges::count(versions, kRelrVersion, &Version::name) == 0) {
    versions.push_back({"libc.so.6", std::string(kRelrVersion), {}});
  }
  return versions;
}

}  // namespace

Exports::Exports(const Dynamic& dynamic) : has_version_table_(!dynamic.version_names.empty()) {
  for (const auto& [number, version] : dynamic.version_names) {
    if (version.library.empty()) versions_.push_back(HashOf(version.name));
  }
  for (const Symbol& symbol : dynamic.symbols) {
    if (!symbol.defined() || !IsGlobal(symbol)) continue;
    // A reference without a version takes the default one, or else the file's oldest.
    entries_.push_back({HashOf(symbol.name), HashOf(VersionOf(dynamic, symbol).name),
                        !symbol.hidden_version || symbol.version <= 2});
  }
  Sort();
}

void Exports::Add(const ElfFile& object) {
  for (const Symbol& symbol : object.symbols) {
    if (symbol.defined() && IsGlobal(symbol)) entries_.push_back({HashOf(symbol.name)});
  }
}

void Exports::Add(const Exports& other) {
  entries_.insert(entries_.end(), other.entries_.begin(), other.entries_.end());
}

void Exports::Sort() {
  const auto key = [](const Entry& entry) {
    return std::tuple(entry.name, entry.version, !entry.by_name);
  };
  std::ranges::sort(entries_, {}, key);
  entries_.erase(std::ranges::unique(entries_, {}, key).begin(), entries_.end());
  std::ranges::sort(versions_);
}

bool Exports::Binds(std::string_view name, std::string_view version) const {
  const size_t wanted = HashOf(version);
  return std::ranges::any_of(
      std::ranges::equal_range(entries_, HashOf(name), {}, &Entry::name), [&](const Entry& entry) {
        return wanted == 0 ? entry.by_name : entry.version == wanted || entry.version == 0;
      });
}

bool Exports::Accepts(std::string_view version) const {
  return versions_.empty() || std::ranges::binary_search(versions_, HashOf(version));
}

bool IsMusl(std::string_view name) {
  return name == "libc.so" || name.starts_with("libc.musl-") || name.starts_with("/lib/ld-musl-");
}

Linking ReadLinking(const ElfFile& file, const Dynamic& dynamic, const Notes& notes,
                    bool is_program) {
  Linking linking;
  linking.platform = &PlatformOf(file.machine, file.encoding.wide, file.encoding.big_endian);
  if (file.type == ET_REL) {
    linking.imports = ObjectImports(file);
    linking.exports.Add(file);
    linking.exports.Sort();
    return linking;
  }
  linking.soname = dynamic.String(DT_SONAME);
  for (const std::string_view name : dynamic.libraries)
    linking.libraries.emplace_back().name = name;
  if (const Segment* interpreter = file.FindSegment(PT_INTERP); interpreter && is_program) {
    linking.libraries.emplace_back().name = linking.interpreter = StringAt(interpreter->bytes, 0);
  }
  linking.rpath = dynamic.String(DT_RPATH);
  if (dynamic.Has(DT_RUNPATH)) linking.runpath = dynamic.String(DT_RUNPATH);
  linking.skips_default_folders = (dynamic.Value(DT_FLAGS_1) & DF_1_NODEFLIB) != 0;
  linking.versions =
      NeededVersions(dynamic, std::ranges::any_of(linking.libraries, IsMusl, &Library::name));
  linking.imports = DynamicImports(file, dynamic);
  linking.exports = Exports(dynamic);
  linking.requirements = RequirementsOf(file, dynamic, notes, is_program);
  linking.is_python_module = std::ranges::any_of(dynamic.symbols, [](const Symbol& symbol) {
    return symbol.defined() &&
           (symbol.name.starts_with("PyInit") || symbol.name.starts_with("PyModExport"));
  });
  linking.has_host_symbols = notes.has_host_symbols;
  return linking;
}

}  // namespace marchkit::audit
