// Usage: interface prepare PLAN SCRIPT FLAGS
//        interface check PLAN OUTPUT [FOR_LINKS]
//
// The link policy of a plug-in. `prepare` writes the linker script that exports what the patterns
// match, and a response file for the compiler, with that script and the policy's other flags.
// `check` copies the linked library to OUTPUT if it exports and needs only what was declared.
// With FOR_LINKS, only that copy keeps Bazel's folders in its RUNPATH.
//
// The plan has these keys:
//
//   bin, label           the folder of LLVM's tools, and the library's name for messages
//   export, undefined    the user's patterns
//   any_undefined        is there if the host may be left to define any symbol
//   cxx_runtime, glibc   what the library is linked against
//   sanitized            is there if the library is instrumented
//   soname, archive      for `prepare`: the library's file name, and what goes into it
//   linked, shared       for `check`: the linked library, and the shared ones that it was given

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "toolchain/support/elf/dynamic.h"
#include "toolchain/support/elf/file.h"
#include "toolchain/support/files.h"
#include "toolchain/support/patterns.h"
#include "toolchain/support/plan.h"
#include "toolchain/support/text.h"
#include "toolchain/support/workshop.h"

namespace marchkit::plugin {
namespace {

using support::Plan;
using support::Workshop;

// Variables that libstdc++'s headers define in every module, for the loader to make one of:
// the table behind atomic::wait, and the old ABI's empty strings of other characters.
constexpr const char* kUnified[] = {"_ZZNSt8__detail18__waiter_pool_base*",
                                    "_ZNSb*_S_empty_rep_storageE"};

// The program that loads an instrumented library has the runtime.
constexpr const char* kSanitizers[] = {"__asan_*",      "__lsan_*", "__sancov_*",
                                       "__sanitizer_*", "__tsan_*", "__ubsan_*"};

// Tells the auditor that `check` has seen to the undefined symbols. docs/audit.md has the format.
constexpr char kHostNote[] = R"(
SECTIONS {
  .note.marchkit-host (TYPE = SHT_NOTE) : ALIGN(4) {
    LONG(9) LONG(0) LONG(3) QUAD(0x74696b686372616d) LONG(0)
  }
} INSERT BEFORE .dynsym;
)";

std::vector<std::string> Patterns(const Plan& plan, std::string_view key) {
  std::vector<std::string> patterns;
  for (const std::string& typed : plan.All(key)) patterns.emplace_back(Trim(typed));
  return patterns;
}

std::vector<std::string> MalformedPatterns(const Plan& plan) {
  std::vector<std::string> problems;
  for (const auto& [key, attribute] :
       {std::pair("export", "exports"), {"undefined", "undefined"}}) {
    for (const std::string& pattern : Patterns(plan, key)) {
      if (Fields(pattern, "\r\n").size() == 1) continue;
      problems.push_back(Cat("\"", Printable(pattern), "\" in `", attribute,
                             "` is not one pattern. Give each name or glob a string of its own."));
    }
  }
  return problems;
}

struct Symbol {
  std::string mangled;
  std::string shown;
  std::vector<std::string> names;

  bool MatchesAny(const std::vector<std::string>& patterns) const {
    return std::ranges::any_of(patterns,
                               [&](const auto& glob) { return MatchesExport(glob, names); });
  }
};

// This cannot use Demangle(). libstdc++'s demangler does not know how Clang mangles a template's
// constraints, so patterns would stop matching such functions.
std::vector<Symbol> Describe(const Workshop& workshop, const std::set<std::string>& mangled) {
  std::string input;
  for (const std::string& name : mangled) input += name + "\n";
  const auto shown = support::Lines(workshop.Run({"llvm-cxxfilt", "--no-params"}, input));
  std::vector<Symbol> symbols;
  for (const std::string& name : mangled) {
    const std::string& text = shown.at(symbols.size());
    symbols.push_back({name, text, ExportNames(text)});
    // A C++ symbol can also be given whole.
    if (text != name) symbols.back().names.push_back(name);
  }
  return symbols;
}

std::string Script(const Workshop& workshop, const Plan& plan) {
  const std::vector<std::string> exports = Patterns(plan, "export");
  std::string wanted;
  std::string globals;
  for (const Symbol& symbol :
       Describe(workshop, workshop.Defined("--extern-only", plan.All("archive")))) {
    if (!symbol.MatchesAny(exports)) continue;
    wanted += "EXTERN(\"" + symbol.mangled + "\")\n";
    globals += "  global: \"" + symbol.mangled + "\";\n";
  }
  if (plan.One("cxx_runtime") != "static") {
    for (const char* glob : kUnified) globals += Cat("  global: ", glob, ";\n");
  }
  if (plan.Has("undefined") || (plan.Has("sanitized") && !plan.Has("any_undefined"))) {
    wanted += kHostNote;
  }
  return wanted + "VERSION { {\n" + globals + "  local: *;\n}; }\n";
}

std::string Flags(const Plan& plan, const std::string& script) {
  std::ostringstream flags;
  flags << std::quoted(script) << " -Xlinker " << std::quoted("-soname=" + plan.One("soname"));
  // The library's calls of its own functions cannot be taken over by the host's, and what is
  // collected cannot leave a symbol undefined.
  flags << " -Wl,-Bsymbolic-functions,--gc-sections\n";
  return flags.str();
}

// Symbols that the linker found in glibc or in the C++ runtime have a version.
std::set<std::string> Unresolved(const Workshop& workshop, const Plan& plan) {
  const std::set<std::string> provided = workshop.Defined("--dynamic", plan.All("shared"));
  std::set<std::string> names;
  for (const std::string& name :
       workshop.Symbols({"--dynamic", "--undefined-only", "--no-weak"}, plan.All("linked"))) {
    if (name.find('@') == std::string::npos && !provided.contains(name)) names.insert(name);
  }
  return names;
}

std::vector<std::string> Problems(const Workshop& workshop, const Plan& plan) {
  std::vector<std::string> problems;
  const auto exported = Describe(workshop, workshop.Defined("--dynamic", plan.All("linked")));
  for (const std::string& pattern : Patterns(plan, "export")) {
    if (std::ranges::any_of(exported, [&](const Symbol& s) { return s.MatchesAny({pattern}); })) {
      continue;
    }
    problems.push_back("`" + pattern +
                       "` in `exports` matches nothing that can be exported. Give a C name or a "
                       "qualified C++ name, without parameters, of something that `deps` define "
                       "and that is neither static nor hidden by -fvisibility.");
  }

  if (plan.Has("any_undefined")) return problems;
  std::vector<std::string> undefined = Patterns(plan, "undefined");
  if (plan.Has("sanitized")) undefined.insert(undefined.end(), kSanitizers, std::end(kSanitizers));
  for (const Symbol& symbol : Describe(workshop, Unresolved(workshop, plan))) {
    if (!symbol.MatchesAny(undefined)) {
      problems.push_back("undefined symbol `" + symbol.shown + "`: neither `deps` nor glibc " +
                         plan.One("glibc") +
                         " define it. Add the library that does, choose a newer glibc or, if the "
                         "host provides it, list it in `undefined`.");
    }
  }
  problems.erase(std::ranges::unique(problems).begin(), problems.end());
  return problems;
}

int Prepare(const Plan& plan, const std::string& script, const std::string& flags) {
  if (plan.Report(MalformedPatterns(plan))) return 1;
  support::WriteFile(script, Script(Workshop(plan.One("bin"), script + ".parts"), plan));
  support::WriteFile(flags, Flags(plan, script));
  return 0;
}

// Puts $ORIGIN in the place of Bazel's ways to other libraries, which are never shorter.
std::string WithoutBuildPaths(std::string bytes) {
  const StatusOr<ElfFile> file = ParseElf(bytes);
  const StatusOr<Dynamic> dynamic = file.ok() ? ParseDynamic(*file) : file.status();
  if (!dynamic.ok()) support::Fail(std::string(dynamic.status().message()));
  const std::string_view old = dynamic->String(dynamic->Has(DT_RUNPATH) ? DT_RUNPATH : DT_RPATH);
  std::vector<std::string_view> kept;
  for (std::string_view folder : Fields(old, ":")) {
    if (folder.starts_with("$ORIGIN") && (Contains(folder, "/_solib_") || Contains(folder, "/_U")))
      folder = "$ORIGIN";
    if (std::ranges::count(kept, folder) == 0) kept.push_back(folder);
  }
  std::string path = Join(kept, ":");
  path.resize(old.size());
  if (!old.empty()) bytes.replace(old.data() - bytes.data(), old.size(), path);
  return bytes;
}

int Check(const Plan& plan, const std::string& output, const char* for_links) {
  if (plan.Report(Problems(Workshop(plan.One("bin"), output + ".parts"), plan))) return 1;
  if (for_links == nullptr) {
    std::filesystem::copy_file(plan.One("linked"), output);
  } else {
    std::filesystem::copy_file(plan.One("linked"), for_links);
    support::WriteFile(output, WithoutBuildPaths(support::ReadFile(for_links)));
  }
  return 0;
}

}  // namespace
}  // namespace marchkit::plugin

int main(int argc, char** argv) {
  using marchkit::support::Plan;
  const std::string command = argc > 1 ? argv[1] : "";
  if (command == "prepare" && argc == 5) {
    return marchkit::plugin::Prepare(Plan::Read(argv[2]), argv[3], argv[4]);
  }
  if (command == "check" && (argc == 4 || argc == 5)) {
    return marchkit::plugin::Check(Plan::Read(argv[2]), argv[3], argv[4]);
  }
  marchkit::support::Fail(
      "usage: interface prepare PLAN SCRIPT FLAGS | check PLAN OUTPUT [FOR_LINKS]");
}
