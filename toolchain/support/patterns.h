// The patterns by which users name functions and other symbols. There are two dialects, both
// released, over one kind of glob.

#ifndef MARCHKIT_TOOLCHAIN_SUPPORT_PATTERNS_H_
#define MARCHKIT_TOOLCHAIN_SUPPORT_PATTERNS_H_

#include <string>
#include <string_view>
#include <vector>

namespace marchkit {

// Whether `text` is `pattern` itself, or matches it as a shell's wildcard with *, ? and [...].
bool MatchesGlob(const std::string& pattern, const std::string& text);

// The dialect of the auditor's `allow`. A pattern is held against a function's whole demangled
// name, with or without its return type. A plain name also stands for its overloads and instances,
// and for the parts that a compiler splits off, such as "blur.cold".
bool MatchesFunction(const std::string& pattern, const std::string& demangled);

// Returns every pattern without a wildcard for which that holds.
std::vector<std::string> FunctionNames(const std::string& demangled);

// The dialect of a plug-in's `exports` and `undefined`. A pattern is held against each of a
// symbol's names. Spaces and a leading :: do not count.
bool MatchesExport(std::string_view pattern, const std::vector<std::string>& names);

// Returns those names, given what `llvm-cxxfilt --no-params` makes of the symbol. They are its
// qualified name and each scope around it, with and without template arguments:
//
//   "vtable for a::Box<int>"  gives  a, a::Box, a::Box::, a::Box<int>, a::Box<int>::
std::vector<std::string> ExportNames(std::string_view demangled);

}  // namespace marchkit

#endif  // MARCHKIT_TOOLCHAIN_SUPPORT_PATTERNS_H_
