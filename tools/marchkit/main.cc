#include <algorithm>
#include <clocale>
#include <iostream>
#include <string_view>
#include <vector>

#include "toolchain/support/status.h"
#include "toolchain/support/text.h"
#include "tools/marchkit/commands.h"

namespace marchkit {
namespace {

constexpr char kUsage[] = R"(Usage:
  marchkit cpu [--json]
      Shows the best config for this machine, and its features.

  marchkit audit [OPTION]... PATH...
      Shows which systems, CPUs and GPUs ELF files, static archives and folders run on,
      or the files in wheels, zip and tar archives and .deb packages.
      --cpu=NAME         Fail on code that this CPU cannot run (haswell, haswell+aes)
      --abi=NAME         Fail on what this lacks (baseline, manylinux_2_28, centos-7)
      --gpu=NAME         Fail on modules with no code for this GPU (sm_90, gfx942)
      --allow=GLOB       Let these functions use more than the CPU has, or these
                         modules lack a GPU
      --allow-file=FILE  The same, with a pattern on each line
      --provided=GLOB    Libraries or symbols that the host process supplies
      --trust-dispatch   Fail only on code that is reached without a check of the CPU
      --trust-unchecked  Let what could not be checked pass, with a warning
      --skip-cpu         Do not read the CPU's instructions, which takes most of the time
      --all              Do not cut long lists
      --json             Print everything as JSON

  marchkit --version
      Shows what this program was built for, and with.

Exit status: 0 fine, 1 a limit is broken, 2 bad usage or unreadable input.
)";

bool AsksForHelp(Arguments arguments) {
  const auto options_end = std::ranges::find(arguments, "--");
  return arguments[0] == "help" || std::any_of(arguments.begin(), options_end, [](auto argument) {
           return argument == "--help" || argument == "-h";
         });
}

StatusOr<int> Run(Arguments arguments) {
  if (arguments.empty()) return Status(Fault::kUsage, "name a command");
  if (AsksForHelp(arguments)) {
    std::cout << kUsage;
    return 0;
  }
  if (Lower(arguments[0]) == "audit") return AuditCommand(arguments.subspan(1));
  if (Lower(arguments[0]) == "cpu") return CpuCommand(arguments.subspan(1));
  if (arguments[0] == "--version" || Lower(arguments[0]) == "version") {
    return VersionCommand(arguments.subspan(1));
  }
  if (HasField("release run toolchain wheel", Lower(arguments[0]))) {
    return Status(Fault::kOther,
                  Cat("only the marchkit that pip installs has `", Lower(arguments[0]),
                      "`. Build //python:wheel, and install that"));
  }
  return Status(Fault::kUsage, Cat("there is no command '", Printable(arguments[0]), "'"));
}

}  // namespace
}  // namespace marchkit

int main(int argc, char** argv) {
  std::setlocale(LC_CTYPE, "");
  const marchkit::StatusOr<int> result =
      marchkit::Run(std::vector<std::string_view>(argv + 1, argv + argc));
  if (!result.ok()) {
    std::cerr << "marchkit: " << result.status().message() << '\n';
    if (result.status().fault() == marchkit::Fault::kUsage) std::cerr << marchkit::kUsage;
    return marchkit::kTrouble;
  }
  if (!std::cout.flush()) {
    std::cerr << "marchkit: cannot write to standard output\n";
    return marchkit::kTrouble;
  }
  return *result;
}
