#include "tools/audit/requirements.h"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "toolchain/support/text.h"

namespace marchkit::audit {
namespace {

using Requirements = std::vector<Requirement>;

constexpr std::pair<uint64_t, std::string_view> kForeignTags[] = {{0x6000000f, "DT_ANDROID_REL"},
                                                                  {0x60000011, "DT_ANDROID_RELA"},
                                                                  {0x6fffe000, "DT_ANDROID_RELR"},
                                                                  {0x40000026, "DT_CREL"}};

// Returns the minor number of the first glibc that applies a relocation on x86-64.
int FirstGlibcFor(const Relocation& relocation) {
  switch (relocation.type) {
    case R_X86_64_NONE:
    case R_X86_64_64:
    case R_X86_64_PC32:
    case R_X86_64_COPY:
    case R_X86_64_GLOB_DAT:
    case R_X86_64_RELATIVE:
    case R_X86_64_32:
    case R_X86_64_DTPMOD64:
    case R_X86_64_DTPOFF64:
    case R_X86_64_TPOFF64:
      return 0;
    case R_X86_64_JUMP_SLOT:
      // -z mark-plt puts a number here, which older loaders add to the function's address.
      return relocation.addend == 0 ? 0 : 36;
    case R_X86_64_TLSDESC:
      return 9;
    case R_X86_64_IRELATIVE:
      return 10;
    case R_X86_64_SIZE32:
    case R_X86_64_SIZE64:
      return 18;
    default:
      return kNever;
  }
}

void AddRelocations(const ElfFile& file, const Dynamic& dynamic, Requirements& all) {
  for (const auto& [tag, name] : kForeignTags) {
    if (!dynamic.Has(tag)) continue;
    all.push_back({std::string(name),
                   Cat("Its relocations are packed as ", name,
                       ", which loaders on Linux skip. Link without that packing."),
                   ~AbiSet()});
  }
  if (IsX8664(file) && dynamic.Value(DT_RELSZ) != 0) {
    all.push_back(
        {"DT_REL",
         "Its relocations have no addends, so the loader of glibc skips them. Link without -z rel.",
         WithGlibc()});
  }
  std::map<int, uint32_t> types;
  for (const Relocation& relocation : dynamic.relocations) {
    if (const int first = IsX8664(file) ? FirstGlibcFor(relocation) : 0)
      types.emplace(first, relocation.type);
  }
  for (const auto& [first, type] : types) {
    all.push_back({Cat("relocation type ", type),
                   Cat("It has a relocation of type ", type,
                       first == kNever ? ", which no loader applies."
                                       : Cat(" that needs glibc 2.", first, ".")),
                   ~WithGlibc(first)});
  }
}

void AddPackedRelocations(const Dynamic& dynamic, Requirements& all) {
  if (!dynamic.Has(kRelrTag)) return;
  if (dynamic.Has(DT_VERNEED) && std::ranges::count(dynamic.libraries, "libc.so.6") > 0 &&
      std::ranges::count(dynamic.versions, kRelrVersion, &VersionNeed::version) == 0) {
    all.push_back({"DT_RELR",
                   "Its relocations are packed as DT_RELR, and it does not say so by asking for "
                   "GLIBC_ABI_DT_RELR. Link with -z pack-relative-relocs, or without packing.",
                   WithGlibc()});
  } else if (std::ranges::count(dynamic.versions, kRelrVersion, &VersionNeed::version) == 0) {
    all.push_back({"DT_RELR",
                   "Its relocations are packed as DT_RELR, which needs glibc 2.36 or musl 1.2.",
                   ~(WithGlibc(36) | WithMusl(2))});
  }
}

// The kernel maps a program, and does not look at these.
void AddHeaders(const ElfFile& file, Requirements& all) {
  const int first = file.os_abi == ELFOSABI_SYSV ? (file.abi_version == 0 ? 0 : kNever)
                    : file.os_abi != ELFOSABI_GNU || file.abi_version > 3 ? kNever
                    : file.abi_version == 3                               ? 28
                                                                          : 10;
  if (first > 0) {
    all.push_back({Cat("OS ABI ", file.os_abi, ".", file.abi_version),
                   Cat("Its header names the OS ABI ", file.os_abi, ", version ", file.abi_version,
                       first == kNever ? ", which is not that of Linux."
                                       : Cat(", which needs glibc 2.", first, ".")),
                   WithGlibc(0, first)});
  }
}

void AddAlignment(const ElfFile& file, bool is_program, Requirements& all) {
  int first = 0;
  for (const Segment& segment : file.segments) {
    if (segment.type != PT_LOAD) continue;
    const uint64_t distance = segment.address - segment.offset;
    if (!is_program && segment.alignment > 0 && (distance & (segment.alignment - 1)) != 0)
      first = std::max(first, 35);
    if (distance % 4096 != 0) first = kNever;
  }
  if (first == 0) return;
  all.push_back(
      {"aligned segments",
       "The address of a segment and its place in the file are not aligned alike, as happens "
       "when a file is stripped after patchelf. Strip it first.",
       first == kNever ? ~AbiSet() : WithGlibc(0, first)});
}

void AddKernel(const Notes& notes, Requirements& all) {
  if (notes.system != ELF_NOTE_OS_LINUX) {
    all.push_back({"another kernel", "Its ABI note names a kernel other than Linux.", ~AbiSet()});
    return;
  }
  const std::string kernel = "Linux " + Join(notes.kernel, ".");
  all.push_back(
      {kernel,
       Cat("Its ABI note asks for ", kernel, ", as the glibc that it was linked against did."),
       AbisWhere([&](const Abi& abi) { return abi.kernel < notes.kernel; })});
}

}  // namespace

Requirements RequirementsOf(const ElfFile& file, const Dynamic& dynamic, const Notes& notes,
                            bool is_program) {
  Requirements all;
  // A static program relocates itself.
  if (!is_program || file.FindSegment(PT_INTERP) != nullptr) {
    AddRelocations(file, dynamic, all);
    AddPackedRelocations(dynamic, all);
  }
  if (!is_program) AddHeaders(file, all);
  AddAlignment(file, is_program, all);
  AddKernel(notes, all);
  std::erase_if(all, [](const Requirement& requirement) { return requirement.lacking.none(); });
  return all;
}

}  // namespace marchkit::audit
