// Text for people to read.

#ifndef MARCHKIT_TOOLS_CLI_TEXT_H_
#define MARCHKIT_TOOLS_CLI_TEXT_H_

#include <string>
#include <string_view>

#include "toolchain/support/feature_names.h"  // IWYU pragma: export

namespace marchkit {

// Escapes everything in untrusted text that a terminal could take for a command.
std::string Printable(std::string_view text);

}  // namespace marchkit

#endif  // MARCHKIT_TOOLS_CLI_TEXT_H_
