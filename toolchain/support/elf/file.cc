#include "toolchain/support/elf/file.h"

#include <algorithm>
#include <optional>

#include "toolchain/support/elf/mapped_file.h"
#include "toolchain/support/text.h"

namespace marchkit {
namespace {

// Linux loads no program with more, and each address is looked up among them.
constexpr uint64_t kMostSegments = 1170;

struct Table {
  uint64_t offset = 0;
  uint64_t entry_size = 0;
  uint64_t count = 0;
};

Status ParseSegments(Bytes bytes, Table table, ElfFile& file) {
  if (table.count > kMostSegments) return Damaged("program header table");
  for (uint64_t i = 0; i < table.count; ++i) {
    Cursor in = file.Read(bytes, table.offset + i * table.entry_size);
    Segment segment;
    segment.type = in.U32();
    if (file.encoding.wide) segment.flags = in.U32();
    segment.offset = in.Word();
    segment.address = in.Word();
    in.Word();  // The physical address.
    const uint64_t size = in.Word();
    segment.memory_size = in.Word();
    if (!file.encoding.wide) segment.flags = in.U32();
    segment.alignment = in.Word();
    if (!in.ok()) return Damaged("program header table");
    const std::optional<Bytes> content = size == 0 ? Bytes() : Slice(bytes, segment.offset, size);
    if (!content) return Damaged(Cat("segment ", i));
    segment.bytes = *content;
    file.segments.push_back(segment);
  }
  return {};
}

Status ParseSections(Bytes bytes, Table table, uint32_t names_index, ElfFile& file) {
  if (table.offset == 0) return {};
  if (table.entry_size < sizeof(Elf32_Shdr)) return Damaged("section header table");
  std::vector<uint32_t> name_offsets;
  for (uint64_t i = 0; i == 0 || i < table.count; ++i) {
    Cursor in = file.Read(bytes, table.offset + i * table.entry_size);
    name_offsets.push_back(in.U32());
    Section section;
    section.type = in.U32();
    section.flags = in.Word();
    section.address = in.Word();
    const uint64_t offset = in.Word();
    const uint64_t size = in.Word();
    section.size = size;
    section.link = in.U32();
    section.info = in.U32();
    section.alignment = in.Word();
    if (!in.ok()) return Damaged("section header table");
    // Numbers too large for the file header are kept in the first entry.
    if (i == 0 && table.count == 0) table.count = size;
    if (i == 0 && names_index == SHN_XINDEX) names_index = section.link;
    if (section.type != SHT_NULL && section.type != SHT_NOBITS && size != 0) {
      const std::optional<Bytes> content = Slice(bytes, offset, size);
      if (!content) return Damaged(Cat("section ", i));
      section.bytes = *content;
    }
    if (file.type == ET_REL) section.address = offset;
    file.sections.push_back(section);
  }
  if (names_index >= file.sections.size()) return Damaged("section name table");
  for (size_t i = 0; i < file.sections.size(); ++i) {
    file.sections[i].name =
        StringAt(file.sections[names_index].bytes, name_offsets[i], file.longest_name);
  }
  return {};
}

Status ParseSymbolTable(ElfFile& file) {
  const auto table = std::ranges::find(file.sections, SHT_SYMTAB, &Section::type);
  if (table == file.sections.end()) return {};
  if (table->link >= file.sections.size()) return Damaged("symbol table");
  file.symbols = ParseSymbols(file, table->bytes, file.sections[table->link].bytes);
  if (file.type != ET_REL) return {};

  const auto large = std::ranges::find(file.sections, SHT_SYMTAB_SHNDX, &Section::type);
  Cursor large_indices = file.Read(large == file.sections.end() ? Bytes() : large->bytes);
  for (Symbol& symbol : file.symbols) {
    const uint32_t large_index = large_indices.U32();
    const uint32_t index = symbol.section == SHN_XINDEX      ? large_index
                           : symbol.section >= SHN_LORESERVE ? SHN_UNDEF
                                                             : symbol.section;
    symbol.home = index < file.sections.size() ? index : 0;
    symbol.offset = symbol.address;
    const Section& home = file.sections[symbol.home];
    symbol.address = home.bytes.empty() ? 0 : home.address + symbol.offset;
  }
  return {};
}

}  // namespace

const Segment* ElfFile::FindSegment(uint32_t segment_type) const {
  const auto found = std::ranges::find(segments, segment_type, &Segment::type);
  return found == segments.end() ? nullptr : &*found;
}

const Section* ElfFile::FindSection(std::string_view name) const {
  const auto found = std::ranges::find(sections, name, &Section::name);
  return found == sections.end() ? nullptr : &*found;
}

Bytes ElfFile::At(uint64_t address) const {
  for (const Segment& segment : segments) {
    if (segment.type == PT_LOAD && address - segment.address < segment.bytes.size()) {
      return segment.bytes.substr(address - segment.address);
    }
  }
  return {};
}

bool IsElf(Bytes bytes) { return bytes.starts_with(ELFMAG); }

bool IsElfFile(const std::string& path) {
  const StatusOr<MappedFile> file = MapFile(path);
  return file.ok() && IsElf(file->bytes);
}

Status Damaged(std::string_view part) {
  return Status(Fault::kDamaged, Cat("truncated or damaged ELF file: its ", part,
                                     " cannot be read. Copy or build it again"));
}

std::vector<Symbol> ParseSymbols(const ElfFile& file, Bytes table, Bytes names) {
  const bool wide = file.encoding.wide;
  std::vector<Symbol> symbols(table.size() / (wide ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym)));
  Cursor in = file.Read(table);
  for (Symbol& symbol : symbols) {
    const auto read_extent = [&] {
      symbol.address = in.Word();
      symbol.size = in.Word();
    };
    symbol.name = StringAt(names, in.U32(), file.longest_name);
    if (!wide) read_extent();
    const uint8_t info = in.U8();
    symbol.type = ELF64_ST_TYPE(info);
    symbol.binding = ELF64_ST_BIND(info);
    symbol.visibility = ELF64_ST_VISIBILITY(in.U8());
    symbol.section = in.U16();
    if (wide) read_extent();
  }
  return symbols;
}

std::vector<Relocation> ParseRelocations(Bytes table) {
  std::vector<Relocation> relocations;
  for (Cursor in(table); in.more();) {
    Relocation& relocation = relocations.emplace_back();
    relocation.address = in.Word();
    relocation.type = in.U32();
    relocation.symbol = in.U32();
    relocation.addend = in.Word();
  }
  return relocations;
}

StatusOr<ElfFile> ParseElf(Bytes bytes, size_t longest_name) {
  if (bytes.size() < EI_NIDENT ||
      (bytes[EI_CLASS] != ELFCLASS32 && bytes[EI_CLASS] != ELFCLASS64) ||
      (bytes[EI_DATA] != ELFDATA2LSB && bytes[EI_DATA] != ELFDATA2MSB)) {
    return Damaged("header");
  }
  ElfFile file;
  file.size = bytes.size();
  file.os_abi = bytes[EI_OSABI];
  file.abi_version = bytes[EI_ABIVERSION];
  file.longest_name = longest_name;
  file.encoding = {.wide = bytes[EI_CLASS] == ELFCLASS64,
                   .big_endian = bytes[EI_DATA] == ELFDATA2MSB};
  Cursor in = file.Read(bytes, EI_NIDENT);
  file.type = in.U16();
  file.machine = in.U16();
  in.U32();  // The version.
  file.entry = in.Word();
  Table segments = {.offset = in.Word()};
  Table sections = {.offset = in.Word()};
  in.Take(6);  // The flags, and this header's size.
  for (Table* table : {&segments, &sections}) {
    table->entry_size = in.U16();
    table->count = in.U16();
  }
  const uint16_t names_index = in.U16();
  if (!in.ok()) return Damaged("header");
  if (file.type != ET_REL && file.type != ET_EXEC && file.type != ET_DYN) {
    return Status(Fault::kUnsupported, "an ELF file, but not a program, library or object");
  }

  Status status = ParseSegments(bytes, segments, file);
  if (status.ok()) status = ParseSections(bytes, sections, names_index, file);
  if (status.ok()) status = ParseSymbolTable(file);
  if (!status.ok()) return status;
  if (file.type == ET_REL ? file.sections.empty() : file.FindSegment(PT_LOAD) == nullptr) {
    return Damaged("content");
  }
  return file;
}

}  // namespace marchkit
