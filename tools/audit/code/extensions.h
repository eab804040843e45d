// The instruction sets above each architecture's baseline that the auditor tells apart: the CPU
// table's features, in its order, and then those that no build requires.

#ifndef MARCHKIT_TOOLS_AUDIT_CODE_EXTENSIONS_H_
#define MARCHKIT_TOOLS_AUDIT_CODE_EXTENSIONS_H_

#include <bitset>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace marchkit::audit {

using Extensions = std::bitset<128>;

// Takes names as people type them.
std::optional<Extensions> FindExtension(std::string_view name);

// Takes names with spaces between them. One that is not known gives `unknown`,
// which no CPU has.
Extensions ExtensionsNamed(std::string_view names);

std::vector<std::string> NamesOf(const Extensions& extensions);

// Those that never fail an audit: they are harmless on an old CPU, or belong to
// feature detection or to system code, which checks before it uses them.
const Extensions& Exempt();

// Those of the exempt ones that an old CPU runs as something else, and XGETBV.
const Extensions& Harmless();

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_CODE_EXTENSIONS_H_
