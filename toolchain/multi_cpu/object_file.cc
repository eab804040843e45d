#include "toolchain/multi_cpu/object_file.h"

#include <cstdint>

#include "toolchain/support/elf/file.h"
#include "toolchain/support/files.h"

namespace marchkit::multi_cpu {

ObjectFile::ObjectFile(const std::string& bytes) {
  // A template's name can be of any length, and one that is cut would not be renamed.
  const StatusOr<ElfFile> file = ParseElf(bytes, /*longest_name=*/SIZE_MAX);
  if (!file.ok()) support::Fail("an object file cannot be read: " + file.status().message());

  for (const marchkit::Section& section : file->sections) {
    sections_.emplace_back(std::string(section.name), section.flags, section.alignment,
                           std::string(section.bytes));
  }
  for (const marchkit::Symbol& symbol : file->symbols) {
    if (symbol.home == 0 || symbol.name.empty()) continue;
    // On Arm, $x and $d only mark where code and data begin.
    if (symbol.type == STT_NOTYPE && symbol.name.starts_with('$')) continue;
    // Local symbols come first, so a global one of the same name replaces them.
    const std::string name(symbol.name);
    symbols_[name] = {.name = name,
                      .section = symbol.home,
                      .offset = symbol.offset,
                      .size = symbol.size,
                      .type = symbol.type,
                      .binding = symbol.binding,
                      .hidden = symbol.visibility == STV_HIDDEN};
  }
  for (const marchkit::Section& section : file->sections) {
    if (section.type == SHT_GROUP) {
      // Its flags, and then its members.
      Cursor in = file->Read(section.bytes);
      const bool is_comdat = (in.U32() & GRP_COMDAT) != 0;
      while (in.more()) sections_.at(in.U32()).is_comdat = is_comdat;
    }
    if (section.type != SHT_RELA) continue;
    Section& from = sections_.at(section.info);
    from.has_relocations = true;
    for (const Relocation& relocation : ParseRelocations(section.bytes)) {
      if (const size_t to = file->symbols.at(relocation.symbol).home) from.references.push_back(to);
    }
  }
}

const Symbol* ObjectFile::Find(const std::string& name) const {
  const auto found = symbols_.find(name);
  return found == symbols_.end() ? nullptr : &found->second;
}

std::string ObjectFile::ContentOf(const Symbol& symbol) const {
  const std::string& bytes = SectionOf(symbol).bytes;
  return bytes.empty() ? std::string(symbol.size, '\0') : bytes.substr(symbol.offset, symbol.size);
}

std::vector<size_t> ObjectFile::Reaches(const std::function<bool(size_t)>& wanted) const {
  std::vector<std::vector<size_t>> referrers(sections_.size());
  std::vector<size_t> reached(sections_.size());
  std::vector<size_t> pending;
  for (size_t i = 1; i < sections_.size(); ++i) {
    for (const size_t to : sections_[i].references) referrers[to].push_back(i);
    if (wanted(i)) pending.push_back(reached[i] = i);
  }
  while (!pending.empty()) {
    const size_t to = pending.back();
    pending.pop_back();
    for (const size_t from : referrers[to]) {
      if (reached[from] != 0) continue;
      reached[from] = reached[to];
      pending.push_back(from);
    }
  }
  return reached;
}

}  // namespace marchkit::multi_cpu
