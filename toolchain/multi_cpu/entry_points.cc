#include "toolchain/multi_cpu/entry_points.h"

#include <algorithm>
#include <array>

#include "toolchain/multi_cpu/names.h"

namespace marchkit::multi_cpu {
namespace {

bool Defines(const ObjectFile& object, const std::string& function) {
  const Symbol* symbol = object.Find(function);
  return symbol != nullptr && symbol->binding != STB_LOCAL && object.SectionOf(*symbol).is_code();
}

// One source may override another's.
bool IsWeak(const Variant& variant, const std::string& function) {
  return variant.weak_functions.contains(function) &&
         variant.object.Find(function)->binding == STB_WEAK;
}

// Whether other code may define the same function. A C++ helper that no header
// names is left out, so that it cannot clash with one of the program's.
bool IsKnownOutside(const std::string& function, const std::set<std::string>& public_words) {
  if (!function.starts_with("_Z")) return true;
  std::string name = Demangle(function);
  if (name.starts_with("operator new") || name.starts_with("operator delete")) return true;
  name = name.substr(0, name.find_first_of("([<"));
  return public_words.contains(name.substr(name.find_last_of(": ") + 1));
}

// The hooks of sanitizers are, and whatever toolchain/runtime/dispatch.c calls.
bool IsCalledBeforeTheChoice(const std::string& function) {
  constexpr std::array kOfDispatch = {"getauxval",   "getenv", "memcpy", "memset",
                                      "sched_yield", "strspn", "writev"};
  return function.starts_with("__") ||
         std::ranges::find(kOfDispatch, function) != kOfDispatch.end();
}

std::set<std::string> Overridables(const std::vector<Variant>& variants,
                                   const std::set<std::string>& public_words) {
  std::set<std::string> names;
  for (const Variant& variant : variants) {
    for (const auto& [name, symbol] : variant.object.symbols()) {
      if (symbol.type != STT_FUNC || IsCalledBeforeTheChoice(name)) continue;
      if (IsWeak(variant, name) ||
          (symbol.binding == STB_GLOBAL && IsKnownOutside(name, public_words))) {
        names.insert(name);
      }
    }
  }
  return names;
}

}  // namespace

std::set<std::string> WeakFunctions(const ObjectFile& object) {
  std::set<std::string> names;
  for (const auto& [name, symbol] : object.symbols()) {
    const Section& section = object.SectionOf(symbol);
    if (symbol.binding == STB_WEAK && section.is_code() && !section.is_comdat) names.insert(name);
  }
  return names;
}

EntryPoints FindEntryPoints(const std::vector<Variant>& variants,
                            const std::vector<std::string>& functions,
                            const std::set<std::string>& public_words) {
  std::set<std::string> names = Overridables(variants, public_words);
  names.insert(functions.begin(), functions.end());
  EntryPoints result;
  for (const std::string& name : names) {
    const bool listed = std::ranges::find(functions, name) != functions.end();
    const bool weak = std::ranges::any_of(
        variants, [&](const Variant& variant) { return IsWeak(variant, name); });
    const auto lacking = std::ranges::find_if(
        variants, [&](const Variant& variant) { return !Defines(variant.object, name); });
    if (lacking == variants.end()) {
      result.all.push_back({name, listed, weak, variants[0].object.Find(name)->hidden});
    } else if (listed) {
      result.problems.push_back(
          "`" + name + "` is in `functions`, but no source defines it for " + lacking->cpu +
          ". Check its spelling, and that it is extern \"C\" and neither static nor inline.");
    } else if (weak) {
      result.problems.push_back(Quoted(name) + " is weak, but no source defines it for " +
                                lacking->cpu +
                                ", so nothing could override it. Define it for every CPU, or "
                                "remove the attribute.");
    }
  }
  return result;
}

}  // namespace marchkit::multi_cpu
