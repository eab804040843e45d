#include <iostream>
#include <string>
#include <string_view>

#include "nlohmann/json.hpp"
#include "toolchain/runtime/cpu_detect.h"
#include "toolchain/runtime/cpu_models.h"
#include "toolchain/support/feature_names.h"
#include "toolchain/support/status.h"
#include "toolchain/support/text.h"
#include "tools/marchkit/commands.h"

namespace marchkit {
namespace {

std::string List(marchkit_features features) {
  return features == 0 ? "none" : FeatureWords(features);
}

}  // namespace

StatusOr<int> CpuCommand(Arguments arguments) {
  for (const std::string_view argument : arguments) {
    if (argument != "--json") {
      return Status(Fault::kUsage, Cat("`cpu` does not take '", Printable(argument), "'"));
    }
  }
  const marchkit_cpu cpu = marchkit_cpu_detect(marchkit_this_cpu(), MARCHKIT_ALL_FEATURES);
  const char* config = marchkit_cpu_best(&cpu)->name;
  const std::string vendor = Printable(cpu.vendor);
  char brand[49];
  marchkit_cpu_brand(marchkit_this_cpu(), brand);

  if (!arguments.empty()) {
    const nlohmann::ordered_json json = {
        {"version", 1},
        {"config", config},
        {"vendor", vendor},
        {"brand", brand},
        {"features", FeatureNames(cpu.usable)},
        {"disabled_by_os", FeatureNames(cpu.disabled)},
    };
    std::cout << json.dump(2) << '\n';
    return 0;
  }
  std::cout << "Best config: --config=" << config << '\n'
            << "CPU: " << brand << (vendor.empty() ? "" : " (" + vendor + ")") << '\n'
            << "Features above " << marchkit_cpu_models[0].name << ": " << List(cpu.usable) << '\n';
  if (cpu.disabled != 0) {
    std::cout << "Switched off by the OS or hypervisor: " << List(cpu.disabled) << '\n';
  }
  return 0;
}

}  // namespace marchkit
