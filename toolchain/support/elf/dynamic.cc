#include "toolchain/support/elf/dynamic.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace marchkit {
namespace {

// Real files have fewer than a hundred of either.
constexpr size_t kMostLibraries = 4096;
constexpr size_t kMostVersions = 4096;

// A separate debug file keeps the headers of the code, and none of its bytes.
bool HasLostItsCode(const ElfFile& file) {
  bool has_header = false;
  for (const Section& section : file.sections) {
    if ((section.flags & SHF_EXECINSTR) == 0 || section.size == 0) continue;
    if (section.type != SHT_NOBITS) return false;
    has_header = true;
  }
  return has_header;
}

Status ParseDynamicRelocations(const ElfFile& file, Dynamic& dynamic) {
  for (const auto& [address, size] : {std::pair(DT_RELA, DT_RELASZ), {DT_JMPREL, DT_PLTRELSZ}}) {
    const std::optional<Bytes> table =
        Slice(file.At(dynamic.Value(address)), 0, dynamic.Value(size));
    if (!table) return Damaged("relocation table");
    const std::vector<Relocation> more = ParseRelocations(*table);
    dynamic.relocations.insert(dynamic.relocations.end(), more.begin(), more.end());
  }
  std::ranges::sort(dynamic.relocations, {}, &Relocation::address);
  return {};
}

// Only the section header says how many symbols there are. Without it the hash
// table does, or for a file that exports nothing, the relocations.
uint64_t CountSymbols(const ElfFile& file, const Dynamic& dynamic, uint64_t symbol_size) {
  const auto section = std::ranges::find(file.sections, SHT_DYNSYM, &Section::type);
  if (section != file.sections.end()) return section->bytes.size() / symbol_size;
  if (dynamic.Has(DT_HASH)) return file.Read(file.At(dynamic.Value(DT_HASH)), 4).U32();

  uint64_t count = 0;
  if (dynamic.Has(DT_GNU_HASH)) {
    Cursor in = file.Read(file.At(dynamic.Value(DT_GNU_HASH)));
    const uint32_t buckets = in.U32();
    const uint64_t first = in.U32();
    const uint64_t filter_words = in.U32();
    in.Take(4 + filter_words * (file.encoding.wide ? 8 : 4));
    for (uint32_t i = 0; i < buckets && in.ok(); ++i) count = std::max<uint64_t>(count, in.U32());
    if (count >= first) {
      // The last chain ends at the last symbol.
      in.Take(4 * (count - first));
      do ++count;
      while ((in.U32() & 1) == 0 && in.ok());
    }
    count = std::max(count, first);
  }
  for (const Relocation& relocation : dynamic.relocations) {
    count = std::max(count, uint64_t{relocation.symbol} + 1);
  }
  return count;
}

Status ParseDynamicSymbols(const ElfFile& file, Dynamic& dynamic) {
  if (!dynamic.Has(DT_SYMTAB)) return {};
  const uint64_t size = file.encoding.wide ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
  const std::optional<Bytes> table =
      Slice(file.At(dynamic.Value(DT_SYMTAB)), 0, size * CountSymbols(file, dynamic, size));
  if (!table) return Damaged("dynamic symbol table");
  dynamic.symbols = ParseSymbols(file, *table, dynamic.strings);
  return {};
}

void ParseSymbolVersions(const ElfFile& file, Dynamic& dynamic) {
  Cursor in = file.Read(dynamic.Has(DT_VERSYM) ? file.At(dynamic.Value(DT_VERSYM)) : "");
  for (Symbol& symbol : dynamic.symbols) {
    const uint16_t index = in.U16();
    symbol.version = index & 0x7fff;
    symbol.hidden_version = index != symbol.version;
  }
}

Status ParseDefinedVersions(const ElfFile& file, Dynamic& dynamic) {
  if (!dynamic.Has(DT_VERDEF)) return {};
  const Bytes table = file.At(dynamic.Value(DT_VERDEF));
  size_t seen = 0;
  for (uint64_t offset = 0, next = 1; next != 0; offset += next) {
    Cursor in = file.Read(table, offset + offsetof(Elf64_Verdef, vd_ndx));
    const uint16_t index = in.U16();
    in.Take(6);  // The number of names, and the hash.
    Cursor first = file.Read(table, offset + in.U32());
    next = in.U32();
    dynamic.version_names[index & 0x7fff] = {"", StringAt(dynamic.strings, first.U32())};
    if (!in.ok() || !first.ok() || ++seen > kMostVersions)
      return Damaged("list of symbol versions");
  }
  return {};
}

Status ParseNeededVersions(const ElfFile& file, Dynamic& dynamic) {
  if (!dynamic.Has(DT_VERNEED)) return {};
  const Bytes table = file.At(dynamic.Value(DT_VERNEED));
  std::map<uint16_t, size_t> by_index;
  size_t seen = 0;
  // A list of libraries, each with a list of versions. Like the loader, this
  // follows the links and ignores the counts.
  for (uint64_t offset = 0, next = 1; next != 0; offset += next) {
    Cursor need = file.Read(table, offset + offsetof(Elf64_Verneed, vn_file));
    const std::string_view library = StringAt(dynamic.strings, need.U32());
    const uint64_t first = offset + need.U32();
    next = need.U32();
    for (uint64_t entry = first, step = 1; step != 0; entry += step) {
      Cursor in = file.Read(table, entry + offsetof(Elf64_Vernaux, vna_flags));
      const bool weak = (in.U16() & VER_FLG_WEAK) != 0;
      const uint16_t index = in.U16();
      const std::string_view version = StringAt(dynamic.strings, in.U32());
      step = in.U32();
      if (!need.ok() || !in.ok() || version.empty() || ++seen > kMostVersions) {
        return Damaged("list of symbol versions");
      }
      dynamic.version_names[index & 0x7fff] = {library, version};
      if (weak) continue;
      by_index[index & 0x7fff] = dynamic.versions.size();
      dynamic.versions.push_back({library, version, {}});
    }
  }
  for (const Symbol& symbol : dynamic.symbols) {
    const auto found = by_index.find(symbol.version);
    if (found != by_index.end()) dynamic.versions[found->second].symbols.push_back(symbol.name);
  }
  return {};
}

}  // namespace

StatusOr<Dynamic> ParseDynamic(const ElfFile& file) {
  Dynamic dynamic;
  const Segment* segment = file.FindSegment(PT_DYNAMIC);
  if ((segment != nullptr && segment->bytes.empty()) || HasLostItsCode(file)) {
    return Status(Fault::kUnsupported,
                  "holds only debug information. Audit the file that it is for");
  }
  if (segment == nullptr) return dynamic;
  std::vector<uint64_t> library_names;
  for (Cursor in = file.Read(segment->bytes);;) {
    const uint64_t tag = in.Word();
    const uint64_t value = in.Word();
    if (!in.ok() || library_names.size() > kMostLibraries) return Damaged("dynamic section");
    if (tag == DT_NULL) break;
    if (tag == DT_NEEDED || tag == DT_FILTER) library_names.push_back(value);
    dynamic.tags[tag] = value;
  }
  const std::optional<Bytes> strings =
      Slice(file.At(dynamic.Value(DT_STRTAB)), 0, dynamic.Value(DT_STRSZ));
  if (!strings) return Damaged("dynamic string table");
  dynamic.strings = *strings;
  for (const uint64_t name : library_names) {
    dynamic.libraries.push_back(StringAt(dynamic.strings, name));
    if (dynamic.libraries.back().empty()) return Damaged("list of libraries");
  }

  Status status =
      IsX8664(file) || IsAarch64(file) ? ParseDynamicRelocations(file, dynamic) : Status();
  if (status.ok()) status = ParseDynamicSymbols(file, dynamic);
  ParseSymbolVersions(file, dynamic);
  if (status.ok()) status = ParseDefinedVersions(file, dynamic);
  if (status.ok()) status = ParseNeededVersions(file, dynamic);
  if (!status.ok()) return status;
  return dynamic;
}

uint64_t PointerAt(const ElfFile& file, const Dynamic& dynamic, uint64_t address) {
  const auto found =
      std::ranges::lower_bound(dynamic.relocations, address, {}, &Relocation::address);
  if (found == dynamic.relocations.end() || found->address != address) {
    return file.Read(file.At(address)).Word();
  }
  if (found->type == RelocationTypesOf(file).relative) return found->addend;
  if (found->symbol >= dynamic.symbols.size()) return 0;
  const Symbol& symbol = dynamic.symbols[found->symbol];
  return symbol.defined() && symbol.type == STT_FUNC ? symbol.address + found->addend : 0;
}

}  // namespace marchkit
