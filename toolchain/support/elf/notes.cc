#include "toolchain/support/elf/notes.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <map>

namespace marchkit {
namespace {

constexpr uint32_t kGuardNote = 1;
constexpr uint32_t kVariantNote = 2;
constexpr uint32_t kHostNote = 3;
constexpr uint32_t kChoiceNote = 4;
constexpr size_t kMostVariants = 4096;
constexpr uint32_t kGnuPropertyNote = 5;
constexpr uint32_t kIsaNeededProperty = 0xc0008002;

// In an object file, the addresses that notes will hold once it is linked, by the place of each.
using Targets = std::map<uint64_t, uint64_t>;

Targets NoteTargets(const ElfFile& file) {
  Targets targets;
  const Section* notes = file.FindSection(".note.marchkit");
  const Section* relocations = file.FindSection(".rela.note.marchkit");
  if (notes == nullptr || relocations == nullptr) return targets;
  for (const Relocation& relocation : ParseRelocations(relocations->bytes)) {
    if (relocation.symbol >= file.symbols.size()) continue;
    targets[notes->address + relocation.address] =
        file.symbols[relocation.symbol].address + relocation.addend;
  }
  return targets;
}

// Returns how far a tool such as patchelf has moved a note, given where the note would now put the
// ELF header. Such a tool leaves the code where it is. It may move the header of a program that is
// not position-independent down by a few pages, from where linkers put it: on a boundary of 64 KB.
uint64_t Displacement(const ElfFile& file, uint64_t header) {
  uint64_t lowest = UINT64_MAX;
  for (const Segment& segment : file.segments) {
    if (segment.type == PT_LOAD) lowest = std::min(lowest, segment.address - segment.offset);
  }
  if (file.type == ET_DYN) return header - lowest;
  // A linker script may leave the header out of memory, and so without an address.
  return header == lowest || header == 0 ? 0 : header - ((lowest + 0xffff) & ~uint64_t{0xffff});
}

std::optional<CodeNote> ParseCodeNote(const ElfFile& file, Bytes content, uint64_t address,
                                      const Targets& targets) {
  Cursor in(content);
  const auto read_address = [&] {
    const uint64_t place = address + in.offset();
    const uint64_t linked = place + in.Signed(4);
    return targets.contains(place) ? targets.at(place) : linked;
  };
  CodeNote note = {
      .begin = read_address(), .end = read_address(), .cpu = in.String(), .features = in.String()};
  if (!in.ok()) return std::nullopt;
  in.Align(4);
  if (const uint64_t header = read_address(); in.ok() && file.type != ET_REL) {
    note.begin -= Displacement(file, header);
    note.end -= Displacement(file, header);
  }
  return note;
}

void ParseAbiNote(Cursor in, Notes& notes) {
  notes.system = in.U32();
  notes.kernel.clear();
  for (int part = 0; part < 3; ++part) notes.kernel.push_back(in.U32() & 0xff);
  while (!notes.kernel.empty() && notes.kernel.back() == 0) notes.kernel.pop_back();
}

// An object file has its notes in sections.
std::vector<Segment> NoteAreas(const ElfFile& file) {
  std::vector<Segment> areas;
  std::ranges::copy_if(file.segments, std::back_inserter(areas),
                       [](const Segment& segment) { return segment.type == PT_NOTE; });
  if (const Section* section = file.FindSection(".note.marchkit"); section && file.type == ET_REL) {
    areas.push_back({.address = section->address, .bytes = section->bytes});
  }
  return areas;
}

int ParseLevel(Bytes properties) {
  for (Cursor in(properties); in.more(); in.Align(8)) {
    const uint32_t type = in.U32();
    const Bytes value = in.Take(in.U32());
    if (type == kIsaNeededProperty) return std::bit_width(Cursor(value).U32() & 0xf);
  }
  return 1;
}

}  // namespace

Notes ParseNotes(const ElfFile& file) {
  Notes notes;
  uint64_t total = 0;
  const Targets targets = file.type == ET_REL ? NoteTargets(file) : Targets();
  for (const Segment& segment : NoteAreas(file)) {
    total += segment.bytes.size();
    if (total > file.size) break;  // The segments overlap.
    const uint64_t alignment = segment.alignment == 8 ? 8 : 4;
    for (Cursor in = file.Read(segment.bytes); in.more(); in.Align(alignment)) {
      const uint32_t name_size = in.U32();
      const uint32_t size = in.U32();
      const uint32_t type = in.U32();
      const std::string_view name = StringAt(in.Take(name_size), 0);
      in.Align(alignment);
      const uint64_t address = segment.address + in.offset();
      const Bytes content = in.Take(size);
      if (name == "marchkit" && type == kGuardNote) {
        notes.guard = ParseCodeNote(file, content, address, targets);
      } else if (name == "marchkit" && type == kVariantNote &&
                 notes.variants.size() < kMostVariants) {
        if (const auto note = ParseCodeNote(file, content, address, targets))
          notes.variants.push_back(*note);
      } else if (name == "marchkit" && type == kHostNote) {
        notes.has_host_symbols = true;
      } else if (name == "marchkit" && type == kChoiceNote &&
                 notes.choices.size() < kMostVariants) {
        Cursor strings(content);
        const ChoiceNote note = {.file = strings.String(), .features = strings.String()};
        if (strings.ok()) notes.choices.push_back(note);
      } else if (name == "GNU" && type == NT_GNU_ABI_TAG) {
        ParseAbiNote(file.Read(content), notes);
      } else if (name == "GNU" && type == kGnuPropertyNote) {
        notes.level = std::max(notes.level, ParseLevel(content));
      }
    }
  }
  std::ranges::sort(notes.variants, {}, &CodeNote::begin);
  return notes;
}

const CodeNote* Notes::VariantOf(uint64_t address, uint64_t size) const {
  auto after = std::ranges::upper_bound(variants, address, {}, &CodeNote::begin);
  if (after == variants.begin()) return nullptr;
  --after;
  return after->Covers(address + size - 1) ? &*after : nullptr;
}

}  // namespace marchkit
