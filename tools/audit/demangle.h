#ifndef MARCHKIT_TOOLS_AUDIT_DEMANGLE_H_
#define MARCHKIT_TOOLS_AUDIT_DEMANGLE_H_

#include <string>
#include <string_view>

namespace marchkit::audit {

// Returns the C++ name of a symbol. Any other symbol, and one whose name would
// exceed 16 KB, comes back as it is.
std::string Demangle(std::string_view symbol);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_DEMANGLE_H_
