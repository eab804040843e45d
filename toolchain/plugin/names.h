// Matches symbols against the patterns in `exports` and `undefined`.

#ifndef MARCHKIT_TOOLCHAIN_PLUGIN_NAMES_H_
#define MARCHKIT_TOOLCHAIN_PLUGIN_NAMES_H_

#include <string>
#include <string_view>
#include <vector>

namespace marchkit::plugin {

// Returns every name by which a pattern can mean a symbol, given what
// `llvm-cxxfilt --no-params` makes of it. Those are its qualified name and each
// scope around it, with and without template arguments:
//
//   "vtable for a::Box<int>"  gives  a, a::Box, a::Box::, a::Box<int>, a::Box<int>::
std::vector<std::string> NamesOf(std::string_view demangled);

// Whether a glob matches one of those names. Spaces and a leading :: do not count.
bool Matches(std::string_view pattern, const std::vector<std::string>& names);

}  // namespace marchkit::plugin

#endif  // MARCHKIT_TOOLCHAIN_PLUGIN_NAMES_H_
