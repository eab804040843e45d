#include "toolchain/multi_cpu/glue.h"

#include <algorithm>
#include <cstring>
#include <format>
#include <numeric>
#include <set>

#include "toolchain/multi_cpu/aarch64/stubs.h"
#include "toolchain/multi_cpu/x86_64/stubs.h"

namespace marchkit::multi_cpu {
namespace {

constexpr Stubs kStubs[] = {kX8664Stubs, kAarch64Stubs};

// {0} is its name, and {1} its body.
constexpr char kFunction[] = R"(
  .type "{0}", @function
"{0}":
  .cfi_startproc{1}  .cfi_endproc
  .size "{0}", . - "{0}"
)";

// The choice is also made when the library is loaded, where the sources' initialisers would have
// run. {0} is init or fini.
constexpr char kLifetime[] = R"(
  .pushsection .{0}_array, "aw", @{0}_array
  .balign 8
  .quad marchkit_variants_{0}
  .popsection
)";

// The stack need not be executable. The linker keeps the marks of branch protection if the
// variants have them too.
constexpr char kMarks[] = R"(
  .section .note.GNU-stack, "", @progbits
  .section .note.gnu.property, "a", @note
  .balign 8
  .long 4, 16, 5
  .asciz "GNU"
  .long {0}, 4, 3, 0
)";

// docs/audit.md has the format. {0} is the variant's suffix.
constexpr char kNote[] = R"(
  .section .note.marchkit, "a", @note
  .balign 4
  .long 9, 2f - 1f, 2
  .asciz "marchkit"
  .balign 4
1: .long marchkit_code_begin{0} - ., marchkit_code_end{0} - .
  .asciz "{1}", "{2}"
  .balign 4
  .weak __ehdr_start
  .hidden __ehdr_start
  .long __ehdr_start - .
2:
)";

constexpr char kCodeSection[] = R"(
  .text.marchkit{0} 0 : {{
    marchkit_code_begin{0} = .;
    INPUT_SECTION_FLAGS(SHF_EXECINSTR) */{1}.private.o(*)
    marchkit_code_end{0} = .;
  }}
)";

constexpr char kArraySection[] = R"(
  .data.rel.ro.marchkit_{2}{0} 0 : ALIGN(8) {{
    marchkit_{2}_begin{0} = .;
    */{1}.private.o(SORT_BY_INIT_PRIORITY(.{2}_array.*))
    */{1}.private.o(.{2}_array)
    QUAD(0)
  }}
)";

// The tables of fuzzers and profilers stay alive through their functions' groups, which
// are gone here. An empty section of the same name passes its "retain" flag on to them.
std::string RetainedTables(const std::vector<Variant>& variants) {
  std::set<std::string> lines;
  for (const Variant& variant : variants) {
    for (const Section& section : variant.object.sections()) {
      if (!section.name.starts_with("__")) continue;
      if ((section.flags & (SHF_ALLOC | SHF_LINK_ORDER)) != SHF_ALLOC) continue;
      lines.insert(std::format(".section \"{}\", \"a{}R\", @progbits\n", section.name,
                               section.is_mutable() ? "w" : ""));
    }
  }
  return std::accumulate(lines.begin(), lines.end(), std::string());
}

std::string Filled(std::string_view stub, const auto& value) {
  return std::vformat(stub, std::make_format_args(value));
}

std::string EntryPointCode(const Stubs& stubs, const EntryPoint& entry, size_t number) {
  const char* binding = entry.weak ? ".weak" : ".globl";
  // Two libraries may each have a helper of one name, and the linker keeps one group of a name.
  const std::string section =
      entry.listed || entry.weak
          ? ".text"
          : std::format(R"(".text.{0}", "axG", @progbits, "{0}", comdat)", entry.name);
  return std::format(".pushsection {1}\n.balign 16\n{2} \"{0}\"\n{3} \"{0}\"\n", entry.name,
                     section, binding, entry.hidden ? ".hidden" : binding) +
         Filled(stubs.attributes, entry.name) +
         std::format(kFunction, entry.name, Filled(stubs.entry_point, number)) + ".popsection\n" +
         std::format(kFunction, std::format("marchkit_first_call_{}", number),
                     Filled(stubs.first_call, number));
}

}  // namespace

std::string Suffixed(const std::string& name, const Variant& variant) {
  std::string suffix = variant.cpu;
  std::ranges::replace(suffix, '-', '_');
  return name + "." + suffix;
}

Features FeaturesOf(const Variant& variant) {
  const ObjectFile& object = variant.object;
  Features features = 0;
  std::memcpy(&features, object.ContentOf(object.symbols().at("marchkit_variant_features")).data(),
              sizeof features);
  return features;
}

bool NeedsAlignedMalloc(const std::vector<Variant>& variants, const Variant& variant) {
  // The kernels that need it are never inlined, so their names show.
  return &variant != &variants[0] && variant.object.Find("malloc") == nullptr &&
         std::ranges::any_of(variant.object.symbols(), [](const auto& symbol) {
           return symbol.first.find("5Eigen") != std::string::npos;
         });
}

std::string Assembly(const Table& table, const std::vector<Variant>& variants,
                     const std::vector<EntryPoint>& entry_points) {
  const Stubs& stubs = *std::ranges::find(kStubs, table.architecture, &Stubs::architecture);
  std::string text = ".text\n";
  for (size_t i = 0; i < entry_points.size(); ++i)
    text += EntryPointCode(stubs, entry_points[i], i);
  if (std::ranges::any_of(
          variants, [&](const Variant& variant) { return NeedsAlignedMalloc(variants, variant); }))
    text += std::format(".globl {}", kAlignedMalloc) +
            std::format(kFunction, kAlignedMalloc, stubs.aligned_malloc);
  for (const std::string time : {"init", "fini"}) {
    text += std::format(kFunction, "marchkit_variants_" + time,
                        Filled(stubs.with_table, "marchkit_dispatch_" + time)) +
            std::format(kLifetime, time);
  }

  // marchkit_dispatch_table, and its marchkit_variant structs.
  text += std::format(".data\n.balign 8\n.Ltable: .quad 0, 0, 0, 0, {}, {}, .Lvariants\n.Lslots:\n",
                      entry_points.size(), variants.size());
  for (size_t i = 0; i < entry_points.size(); ++i)
    text += std::format(".quad marchkit_first_call_{}\n", i);
  text += ".section .data.rel.ro, \"aw\"\n.balign 8\n.Lvariants:\n";
  for (const Variant& variant : variants) {
    text +=
        std::format(".quad {1}, marchkit_init_begin{0}, marchkit_fini_begin{0}, .Lfunctions{0}\n",
                    Suffixed("", variant), FeaturesOf(variant));
  }
  for (const Variant& variant : variants) {
    text += Suffixed(".Lfunctions", variant) + ":\n";
    for (const EntryPoint& entry : entry_points)
      text += ".quad \"" + Suffixed(entry.name, variant) + "\"\n";
  }

  for (size_t i = 1; i < variants.size(); ++i) {
    text += std::format(kNote, Suffixed("", variants[i]), variants[i].cpu,
                        table.Words(FeaturesOf(variants[i])));
  }
  return text + RetainedTables(variants) + std::format(kMarks, stubs.protection);
}

std::string LinkerScript(const std::vector<Variant>& variants) {
  std::string text = "SECTIONS {";
  for (const Variant& variant : variants) {
    const std::string suffix = Suffixed("", variant);
    text += std::format(kCodeSection, suffix, variant.cpu);
    for (const char* array : {"init", "fini"})
      text += std::format(kArraySection, suffix, variant.cpu, array);
  }
  return text + "}\n";
}

}  // namespace marchkit::multi_cpu
