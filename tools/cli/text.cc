#include "tools/cli/text.h"

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/escaping.h"
#include "toolchain/runtime/cpu_detect.h"

namespace marchkit {

std::string Printable(std::string_view text) { return absl::CHexEscape(text); }

std::vector<std::string> FeatureNames(marchkit_features features) {
  std::vector<std::string> names;
  for (int i = 0; i < MARCHKIT_FEATURE_COUNT; ++i) {
    if ((features >> i & 1) != 0) names.emplace_back(marchkit_feature_name(i));
  }
  return names;
}

}  // namespace marchkit
