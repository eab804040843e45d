#include <algorithm>
#include <iostream>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "tools/cli/text.h"
#include "tools/marchkit/commands.h"

namespace marchkit {
namespace {

constexpr int kTrouble = 2;

constexpr char kUsage[] = R"(Usage:
  marchkit cpu [--json]
      Shows the best config for this machine, and its features.
)";

bool AsksForHelp(Arguments arguments) {
  const auto options_end = std::ranges::find(arguments, "--");
  return arguments[0] == "help" || std::any_of(arguments.begin(), options_end, [](auto argument) {
           return argument == "--help" || argument == "-h";
         });
}

absl::StatusOr<int> Run(Arguments arguments) {
  if (arguments.empty()) return absl::InvalidArgumentError("name a command");
  if (AsksForHelp(arguments)) {
    std::cout << kUsage;
    return 0;
  }
  if (absl::EqualsIgnoreCase(arguments[0], "cpu")) return CpuCommand(arguments.subspan(1));
  return absl::InvalidArgumentError(
      absl::StrCat("there is no command '", Printable(arguments[0]), "'"));
}

}  // namespace
}  // namespace marchkit

int main(int argc, char** argv) {
  const absl::StatusOr<int> result =
      marchkit::Run(std::vector<std::string_view>(argv + 1, argv + argc));
  if (!result.ok()) {
    std::cerr << "marchkit: " << result.status().message() << '\n';
    if (absl::IsInvalidArgument(result.status())) std::cerr << marchkit::kUsage;
    return marchkit::kTrouble;
  }
  if (!std::cout.flush()) {
    std::cerr << "marchkit: cannot write to standard output\n";
    return marchkit::kTrouble;
  }
  return *result;
}
