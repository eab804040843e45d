#include "tools/audit/examine.h"

#include <algorithm>
#include <string>
#include <vector>

#include "tools/audit/code/instruction_set.h"
#include "tools/audit/code/pointers.h"
#include "tools/audit/dispatch/aarch64/reach.h"
#include "tools/audit/dispatch/plans.h"
#include "tools/audit/dispatch/program.h"
#include "tools/audit/dispatch/reach.h"

namespace marchkit::audit {

Code ExamineCode(const ElfFile& file, const Dynamic& dynamic, const Notes& notes,
                 const CodeMap& map, const Startup& startup, const Progress& progress) {
  Code code;
  code.architecture = &ArchitectureNamed(InstructionSetOf(file)->architecture);
  code.bytes = map.total_bytes;
  code.has_ifunc = HasIfunc(file, dynamic);
  for (const CodeNote& note : notes.variants) {
    code.variants.push_back(
        {std::string(note.cpu), ExtensionsNamed(note.features), {}, note.end - note.begin});
  }
  const Pointers pointers(file, dynamic);
  Scans scans = ScanFunctions(file, pointers, map, progress);
  std::vector<Node> in_variants;
  bool is_wide = false;
  for (size_t i = 0; i < map.functions.size(); ++i) {
    const Function& function = map.functions[i];
    Scan& scan = scans.functions[i];
    code.instructions += scan.instructions;
    code.unexamined_bytes += scan.skipped_bytes;
    // The guard asks the CPU, but chooses nothing.
    scan.has_cpuid &= !(notes.guard && notes.guard->Covers(function.address));
    code.has_cpuid |= scan.has_cpuid;
    if (const CodeNote* note = notes.VariantOf(function.address, function.code.size())) {
      Variant& variant = code.variants[note - notes.variants.data()];
      variant.uses |= scan.needs;
      scan.needs &= ~WithImplied(variant.gate);
      in_variants.push_back(i);
    }
    is_wide |= (scan.needs & ~Exempt()).any() || scan.undecoded;
  }
  std::vector<Reach> reaches;
  if (is_wide && file.type != ET_REL) {
    const auto program = [&] { return Program(file, dynamic, pointers, map, scans); };
    if (IsAarch64(file)) {
      reaches = aarch64::FindReach(program(), in_variants);
    } else if (AsksCpu(file, dynamic, scans)) {
      reaches = FindReach(program(), in_variants);
    }
  }
  for (size_t i = 0; i < map.functions.size(); ++i) {
    const Function& function = map.functions[i];
    const Extensions& needs = scans.functions[i].needs;
    // A variant's gate is known, so nothing beyond it is taken on trust.
    const bool may_be_guarded = !reaches.empty() && !std::ranges::binary_search(in_variants, i);
    if (scans.functions[i].undecoded) {
      code.undecoded.push_back({std::string(function.name), "", function.address, {}, {}, {}});
      code.reaches_undecoded |=
          !may_be_guarded || (reaches[i].unguarded & ExtensionsNamed("unknown")).any();
    }
    if (needs.none()) continue;
    Use use = {std::string(function.name), "", function.address, needs, {}, needs};
    if (const auto certain = startup.certain.find(&function); certain != startup.certain.end())
      use.certain = certain->second & needs;
    if (may_be_guarded) {
      use.unguarded = (reaches[i].unguarded | use.certain | Exempt()) & needs;
      use.guard = reaches[i].guard;
    }
    code.uses.push_back(std::move(use));
  }
  return code;
}

}  // namespace marchkit::audit
