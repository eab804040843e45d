// Text for people to read.

#ifndef MARCHKIT_TOOLS_CLI_TEXT_H_
#define MARCHKIT_TOOLS_CLI_TEXT_H_

#include <string>
#include <string_view>
#include <vector>

#include "toolchain/runtime/cpu_detect.h"

namespace marchkit {

// Escapes everything in untrusted text that a terminal could take for a command.
std::string Printable(std::string_view text);

// Returns the names of a set of features, in the table's order.
std::vector<std::string> FeatureNames(marchkit_features features);

}  // namespace marchkit

#endif  // MARCHKIT_TOOLS_CLI_TEXT_H_
