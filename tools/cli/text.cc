#include "tools/cli/text.h"

#include <string>
#include <string_view>

#include "absl/strings/escaping.h"

namespace marchkit {

std::string Printable(std::string_view text) { return absl::CHexEscape(text); }

}  // namespace marchkit
