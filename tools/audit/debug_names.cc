#include "tools/audit/debug_names.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "toolchain/support/elf/file.h"
#include "toolchain/support/elf/mapped_file.h"
#include "tools/audit/packed/unpacker.h"

namespace marchkit::audit {
namespace {

void Name(std::vector<Symbol> symbols, Code& code) {
  std::erase_if(symbols, [](const Symbol& symbol) {
    return !symbol.defined() || (symbol.type != STT_FUNC && symbol.type != STT_GNU_IFUNC);
  });
  std::ranges::stable_sort(symbols, {}, &Symbol::address);
  for (std::vector<Use>* uses : {&code.uses, &code.undecoded}) {
    for (Use& use : *uses) {
      const auto after = std::ranges::upper_bound(symbols, use.address, {}, &Symbol::address);
      if (!use.symbol.empty() || after == symbols.begin()) continue;
      const Symbol& symbol = *std::prev(after);
      if (use.address - symbol.address < std::max<uint64_t>(symbol.size, 1))
        use.symbol = symbol.name;
    }
  }
}

}  // namespace

void NameFromDebugFile(const std::filesystem::path& real_path, Facts& facts) {
  if (!facts.debug_link || !facts.code) return;
  const auto needs_name = [](const Use& use) {
    return use.symbol.empty() && (use.needs & ~Exempt()).any();
  };
  if (std::ranges::none_of(facts.code->uses, needs_name) && facts.code->undecoded.empty()) return;
  for (const char* folder : {".", ".debug"}) {
    const StatusOr<MappedFile> file =
        MapFile(real_path.parent_path() / folder /
                std::filesystem::path(facts.debug_link->name).filename());
    if (!file.ok() || !IsElf(file->bytes) || Crc32(file->bytes) != facts.debug_link->crc) continue;
    if (const StatusOr<ElfFile> elf = ParseElf(file->bytes); elf.ok())
      Name(elf->symbols, *facts.code);
  }
}

}  // namespace marchkit::audit
