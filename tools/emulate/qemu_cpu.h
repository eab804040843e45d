// Describes a CPU to QEMU.

#ifndef MARCHKIT_TOOLS_EMULATE_QEMU_CPU_H_
#define MARCHKIT_TOOLS_EMULATE_QEMU_CPU_H_

#include <string>
#include <string_view>

#include "toolchain/runtime/cpu_detect.h"

namespace marchkit {

// Returns those of `features` that QEMU cannot emulate.
marchkit_features NotEmulated(marchkit_features features);

// Returns the value of QEMU's -cpu for a CPU that has `features` and no other of
// the table's. `name` only picks the model to start from, and need not be in the table.
std::string QemuCpu(std::string_view name, marchkit_features features);

// Returns the first model or feature in a value of -cpu that is among the words that
// qemu_probe.sh printed, or "".
std::string FirstLacked(std::string_view cpu, std::string_view lacks);

}  // namespace marchkit

#endif  // MARCHKIT_TOOLS_EMULATE_QEMU_CPU_H_
