#include "toolchain/support/patterns.h"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>

namespace marchkit {
namespace {

// What the compiler makes on behalf of a class, function or variable.
constexpr std::string_view kCompanions[] = {"vtable for ",
                                            "VTT for ",
                                            "typeinfo for ",
                                            "typeinfo name for ",
                                            "guard variable for ",
                                            "reference temporary for ",
                                            "virtual thunk to ",
                                            "non-virtual thunk to ",
                                            "covariant return thunk to ",
                                            "thread-local initialization routine for ",
                                            "thread-local wrapper routine for "};

std::string WithoutSpaces(std::string_view text) {
  std::string result(text);
  std::erase_if(result, [](unsigned char c) { return std::isspace(c) != 0; });
  return result;
}

// Returns the length of the bracketed text that `text` starts with.
size_t Bracketed(std::string_view text) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (std::string_view("<([{").find(text[i]) != std::string_view::npos) ++depth;
    if (std::string_view(">)]}").find(text[i]) != std::string_view::npos && --depth == 0) {
      return i + 1;
    }
  }
  return text.size();
}

// Returns the length of the operator's name that `text` starts with, or 0.
size_t Operator(std::string_view text) {
  constexpr std::string_view kWord = "operator";
  if (!text.starts_with(kWord) || text.size() == kWord.size()) return 0;
  const std::string_view rest = text.substr(kWord.size());
  if (std::isalnum(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == '_') return 0;
  for (const std::string_view sign : {"()", "[]", "<=>", "<<=", "<=", "<<", "<"}) {
    if (!rest.starts_with(sign)) continue;
    // In "operator<<int>" the second bracket opens the template arguments.
    const bool is_less = sign == "<<" && rest.size() > 2 && rest[2] != '<' && rest[2] != '(';
    return kWord.size() + (is_less ? 1 : sign.size());
  }
  return std::min({text.find_first_of("<(", kWord.size()), text.find("[abi:"), text.size()});
}

// The name of a template's instance starts with its return type.
std::string WithoutReturnType(std::string_view name) {
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i < name.size(); ++i) {
    const std::string_view rest = name.substr(i);
    if (depth == 0 &&
        (rest.starts_with("operator") || (rest[0] == '(' && !rest.starts_with("(anonymous"))))
      break;
    if (depth == 0 && rest[0] == ' ') start = i + 1;
    if (rest[0] == '<' || rest[0] == '(') ++depth;
    if (rest[0] == '>' || rest[0] == ')') --depth;
  }
  return std::string(name.substr(start));
}

}  // namespace

bool MatchesGlob(const std::string& pattern, const std::string& text) {
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool MatchesFunction(const std::string& pattern, const std::string& demangled) {
  const std::string bare = WithoutReturnType(demangled);
  return MatchesGlob(pattern, demangled) || MatchesGlob(pattern, bare) ||
         MatchesGlob(pattern + "[(<.]*", bare);
}

std::vector<std::string> FunctionNames(const std::string& demangled) {
  const std::string bare = WithoutReturnType(demangled);
  std::vector<std::string> names = {demangled, bare};
  for (size_t end = 0; (end = bare.find_first_of("(<.", end)) != bare.npos; ++end) {
    names.push_back(bare.substr(0, end));
  }
  return names;
}

std::vector<std::string> ExportNames(std::string_view demangled) {
  const auto* companion = std::ranges::find_if(
      kCompanions, [&](std::string_view prefix) { return demangled.starts_with(prefix); });
  const bool is_companion = companion != std::end(kCompanions);
  if (is_companion) demangled.remove_prefix(companion->size());

  std::vector<std::string> names;
  std::string plain;
  std::string with_arguments;
  const auto add = [&](const std::string& suffix) {
    names.push_back(plain + suffix);
    if (with_arguments != plain) names.push_back(with_arguments + suffix);
  };
  bool after_parameters = false;
  for (size_t length = 0; !demangled.empty(); demangled.remove_prefix(length)) {
    length = plain.empty() || plain.back() == ':' ? Operator(demangled) : 0;
    const char first = demangled[0];
    if (length == 0 && (first == '<' || first == '(' || first == '[')) {
      length = Bracketed(demangled);
      if (first == '<') with_arguments += WithoutSpaces(demangled.substr(0, length));
      after_parameters |= first == '(';
    } else if (demangled.starts_with("::")) {
      length = 2;
      add("");
      plain += "::";
      with_arguments += "::";
      after_parameters = false;
    } else if (length == 0 && after_parameters) {
      length = 1;  // Part of a qualifier such as const.
    } else if (first == ' ') {
      length = 1;  // That was a return type.
      names.clear();
      plain.clear();
      with_arguments.clear();
    } else {
      length = std::max<size_t>(length, 1);
      plain += WithoutSpaces(demangled.substr(0, length));
      with_arguments += WithoutSpaces(demangled.substr(0, length));
    }
  }
  add("");
  // So that "Shape::*" brings Shape's vtable.
  if (is_companion) add("::");
  return names;
}

bool MatchesExport(std::string_view pattern, const std::vector<std::string>& names) {
  std::string glob = WithoutSpaces(pattern);
  if (glob.starts_with("::")) glob.erase(0, 2);
  return std::ranges::any_of(names, [&](const auto& name) { return MatchesGlob(glob, name); });
}

}  // namespace marchkit
