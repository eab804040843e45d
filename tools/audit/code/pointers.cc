#include "tools/audit/code/pointers.h"

#include <algorithm>

#include "tools/audit/code/instruction_set.h"

namespace marchkit::audit {

Pointers::Pointers(const ElfFile& file, const Dynamic& dynamic) : file_(file) {
  const RelocationTypes& types = RelocationTypesOf(file);
  for (const auto& [slot, addend, type, index] : dynamic.relocations) {
    const bool in_got = types.IsOfGot(type);
    if (type == types.relative || type == types.indirect) {
      pointers_.push_back({slot, addend, type == types.indirect});
    } else if ((in_got || type == types.absolute) && index < dynamic.symbols.size()) {
      const Symbol& symbol = dynamic.symbols[index];
      pointers_.push_back(
          {slot, (symbol.defined() ? symbol.address : AddressOfImport(index)) + addend, in_got});
    }
  }
  if (dynamic.Has(kRelrTag))
    ReadPacked(file.At(dynamic.Value(kRelrTag)).substr(0, dynamic.Value(kRelrSizeTag)));
  if (file.type == ET_EXEC) FindAbsolute();
  std::ranges::stable_sort(pointers_, {}, &Pointer::slot);
  pointers_.erase(std::ranges::unique(pointers_, {}, &Pointer::slot).begin(), pointers_.end());
}

// An even word is a slot. An odd one has a bit for each of the 63 slots that come next.
void Pointers::ReadPacked(Bytes table) {
  const auto add = [&](uint64_t slot) {
    pointers_.push_back({slot, file_.Read(file_.At(slot)).Word()});
  };
  uint64_t next = 0;
  for (Cursor in(table); in.more() && pointers_.size() < file_.size / 8;) {
    const uint64_t word = in.Word();
    if (word % 2 == 0) {
      add(word);
      next = word + 8;
      continue;
    }
    for (int bit = 1; bit < 64; ++bit, next += 8) {
      if ((word >> bit & 1) != 0) add(next);
    }
  }
}

void Pointers::FindAbsolute() {
  lowest_ = kImports;
  for (const Segment& segment : file_.segments) {
    if (segment.type != PT_LOAD) continue;
    lowest_ = std::min(lowest_, segment.address);
    highest_ = std::max(highest_, segment.address + segment.memory_size);
  }
  uint64_t left = file_.size;  // The parts may overlap.
  const auto search = [&](uint64_t address, Bytes bytes) {
    if (bytes.size() > left) return;
    left -= bytes.size();
    for (Cursor in(bytes, -address % 8); in.more();) {
      const uint64_t slot = address + in.offset();
      if (const uint64_t word = in.Word(); IsAbsolute(word)) pointers_.push_back({slot, word});
    }
  };
  for (const Section& section : file_.sections) {
    const bool is_data = (section.flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC;
    if (is_data && section.type != SHT_DYNSYM && section.type != SHT_RELA)
      search(section.address, section.bytes);
  }
  for (const Segment& segment : file_.segments) {
    if (segment.type == PT_LOAD && file_.sections.empty()) search(segment.address, segment.bytes);
  }
}

std::span<const Pointer> Pointers::Within(uint64_t address, uint64_t size) const {
  const auto first = std::ranges::lower_bound(pointers_, address, {}, &Pointer::slot);
  return {first, std::find_if(first, pointers_.end(), [&](const Pointer& pointer) {
            return pointer.slot - address >= size;
          })};
}

uint64_t Pointers::At(uint64_t slot) const {
  const std::span<const Pointer> found = Within(slot, 1);
  return found.empty() ? 0 : found[0].target;
}

uint64_t Pointers::Callee(uint64_t target) const {
  const uint64_t slot = InstructionSetOf(file_)->slot_of_stub(file_.At(target), target);
  if (slot == 0) return target;
  const std::span<const Pointer> found = Within(slot, 1);
  return !found.empty() && found[0].in_got ? found[0].target : target;
}

}  // namespace marchkit::audit
