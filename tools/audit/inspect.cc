#include "tools/audit/inspect.h"

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>

#include "toolchain/support/elf/dynamic.h"
#include "toolchain/support/elf/notes.h"
#include "toolchain/support/status.h"
#include "toolchain/support/text.h"
#include "tools/audit/code/functions.h"
#include "tools/audit/code/instruction_set.h"
#include "tools/audit/code/startup.h"
#include "tools/audit/examine.h"
#include "tools/audit/gpu/find_modules.h"
#include "tools/audit/hazards.h"

namespace marchkit::audit {
namespace {

// Newer than glibc 2.17's <elf.h>.
constexpr uint64_t kPieFlag = 0x08000000;

std::string MachineName(const ElfFile& file) {
  if (IsX8664(file)) return "x86-64";
  constexpr std::pair<uint16_t, const char*> kNames[] = {
      {EM_386, "i386"},    {EM_X86_64, "x32"}, {EM_ARM, "arm"}, {EM_AARCH64, "aarch64"},
      {EM_PPC64, "ppc64"}, {EM_S390, "s390"},  {243, "riscv"},  {258, "loongarch"}};
  for (const auto& [machine, name] : kNames) {
    if (machine == file.machine) return name;
  }
  return Cat("machine ", file.machine);
}

std::string KindName(const ElfFile& file, const Dynamic& dynamic) {
  if (file.type == ET_REL) return "object";
  // Old linkers do not flag a position-independent program, and libc.so.6 has an interpreter.
  const bool is_program = file.type == ET_EXEC || (dynamic.Value(DT_FLAGS_1) & kPieFlag) != 0 ||
                          (file.FindSegment(PT_INTERP) != nullptr && !dynamic.Has(DT_SONAME));
  return is_program ? "program" : "shared library";
}

std::optional<DebugLink> DebugLinkOf(const ElfFile& file) {
  const Section* section = file.FindSection(".gnu_debuglink");
  if (section == nullptr) return std::nullopt;
  Cursor in = file.Read(section->bytes);
  DebugLink link = {std::string(in.String())};
  in.Align(4);
  link.crc = in.U32();
  return link;
}

void AddDemands(const Notes& notes, Facts& facts) {
  if (notes.guard) {
    facts.demands.push_back(
        {"guard", std::string(notes.guard->cpu), ExtensionsNamed(notes.guard->features)});
  }
  if (notes.level > 1) {
    const std::string level = Cat("x86-64-v", notes.level);
    facts.demands.push_back({"loader", level, FindCpu(level)->has});
  }
}

Warning BytecodeWarning() {
  return {"bytecode",
          "Some of it is not machine code, but bytecode for link-time optimisation or other "
          "data, and was not examined. Audit what is linked from it."};
}

// Says what a file is instead. NotFound marks all that a folder's audit passes over.
Status NotElf(Bytes bytes) {
  const Bytes start = bytes.substr(0, 4096);
  if (bytes.empty()) return Status(Fault::kNotFound, "an empty file");
  for (const std::string_view command : {"GROUP", "INPUT", "OUTPUT_FORMAT"}) {
    if (!start.starts_with("#!") &&
        (Contains(start, Cat(command, "(")) || Contains(start, Cat(command, " (")))) {
      return Status(Fault::kNotFound,
                    "a linker script, not a library. Audit the files that it names");
    }
  }
  if (start.starts_with("BZh") || start.starts_with("7z\xbc\xaf") ||
      start.starts_with("\xed\xab\xee\xdb")) {
    return Status(Fault::kNotFound, "a bzip2, 7z or RPM archive. Unpack it, and audit the folder");
  }
  return Status(Fault::kNotFound, "not an ELF file or a static archive");
}

}  // namespace

StatusOr<Facts> InspectBytes(Bytes bytes, const Scope& scope, const Progress& progress) {
  if (IsElf(bytes)) return InspectElf(bytes, scope, progress);
  if (!IsArchive(bytes)) return NotElf(bytes);
  if (IsThinArchive(bytes)) {
    return Status(Fault::kOther,
                  "a thin archive, which holds only the names of its members. Pack a whole one");
  }
  const StatusOr<std::vector<Member>> members = ParseArchive(bytes);
  if (!members.ok()) return members.status();
  return InspectMembers(*members, scope, progress);
}

StatusOr<Facts> InspectElf(Bytes bytes, const Scope& scope, const Progress& progress) {
  const StatusOr<ElfFile> file = ParseElf(bytes);
  if (!file.ok()) return file.status();
  const StatusOr<Dynamic> dynamic = ParseDynamic(*file);
  if (!dynamic.ok()) return dynamic.status();

  Facts facts;
  facts.kind = KindName(*file, *dynamic);
  facts.machine = MachineName(*file);
  const Notes notes = ParseNotes(*file);
  facts.linking = ReadLinking(*file, *dynamic, notes, facts.is_program());
  facts.debug_link = DebugLinkOf(*file);
  StatusOr<std::vector<Module>> modules = FindModules(bytes, *file, *dynamic, scope.wants_kernel);
  if (!modules.ok()) return modules.status();
  facts.modules = *std::move(modules);
  facts.for_gpu = !facts.modules.empty() && facts.linking.platform->name.empty();
  Startup startup;
  if (InstructionSetOf(*file) != nullptr && scope.instructions) {
    const StatusOr<CodeMap> map = MapCode(*file, *dynamic);
    if (!map.ok()) return map.status();
    if (facts.linked()) startup = FollowStartup(*file, *dynamic, *map, facts.is_program());
    AddDemands(notes, facts);
    for (const ChoiceNote& note : notes.choices) {
      facts.choices.push_back(
          {std::string(note.file), WithImplied(ExtensionsNamed(note.features))});
    }
    facts.code = ExamineCode(*file, *dynamic, notes, *map, startup, progress);
  }
  if (facts.kind == "shared library") {
    facts.warnings = LibraryHazards(*file, *dynamic, startup.flushes_denormals);
    facts.string_abis = StringAbis(*dynamic);
  } else if (facts.kind == "program") {
    facts.warnings = ProgramHazards(*file);
  }
  if (facts.linked() && !facts.for_gpu) {
    std::ranges::move(LoadingHazards(bytes, *file, facts.linking),
                      std::back_inserter(facts.warnings));
  }
  if (std::ranges::count(file->symbols, "__gnu_lto_slim", &Symbol::name) > 0) {
    facts.warnings.push_back(BytecodeWarning());
  }
  return facts;
}

StatusOr<Facts> InspectMembers(const std::vector<Member>& members, const Scope& scope,
                               const Progress& progress) {
  Facts archive;
  archive.kind = "archive";
  bool has_bytecode = false;
  for (size_t i = 0; i < members.size(); ++i) {
    if (progress) progress(static_cast<double>(i) / static_cast<double>(members.size()));
    if (!IsElf(members[i].bytes)) {
      has_bytecode = true;
      continue;
    }
    StatusOr<Facts> member = InspectElf(members[i].bytes, scope);
    if (!member.ok()) {
      return Status(Fault::kDamaged,
                    Cat("member ", members[i].name, ": ", member.status().message()));
    }
    has_bytecode |= std::ranges::count(member->warnings, "bytecode", &Warning::id) > 0;
    if (archive.machine.empty() || archive.for_gpu) {
      archive.machine = member->machine;
      archive.for_gpu = member->for_gpu;
      archive.linking.platform = member->linking.platform;
    } else if (!member->for_gpu && member->machine != archive.machine) {
      return Status(Fault::kOther, Cat("an archive with code for both ", archive.machine, " and ",
                                       member->machine, ". Pack one for each"));
    }
    std::ranges::move(member->linking.imports, std::back_inserter(archive.linking.imports));
    archive.linking.exports.Add(member->linking.exports);
    for (Module& module : member->modules) {
      module.member = members[i].name;
      module.number = archive.modules.size() + 1;
      archive.modules.push_back(std::move(module));
    }
    std::optional<Code>& code = member->code;
    if (!code) continue;
    Code& part = *code;
    Code& whole = archive.code ? *archive.code : archive.code.emplace();
    whole.architecture = part.architecture;
    whole.bytes += part.bytes;
    whole.unexamined_bytes += part.unexamined_bytes;
    whole.instructions += part.instructions;
    whole.has_cpuid |= part.has_cpuid;
    whole.reaches_undecoded |= part.reaches_undecoded;
    whole.has_ifunc |= part.has_ifunc;
    whole.variants.insert(whole.variants.end(), part.variants.begin(), part.variants.end());
    whole.undecoded.insert(whole.undecoded.end(), part.undecoded.begin(), part.undecoded.end());
    for (Use& use : part.uses) {
      use.member = members[i].name;
      whole.uses.push_back(std::move(use));
    }
  }
  if (members.empty()) {
    archive.machine = "x86-64";
    if (scope.instructions) archive.code.emplace();
  }
  if (archive.machine.empty()) {
    return Status(
        Fault::kNotFound,
        "an archive with no ELF object in it. If it holds bytecode for link-time optimisation, "
        "audit what is linked from it");
  }
  archive.linking.exports.Sort();
  if (has_bytecode) archive.warnings.push_back(BytecodeWarning());
  return archive;
}

}  // namespace marchkit::audit
