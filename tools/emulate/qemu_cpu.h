// Describes a CPU to QEMU. Features are names, since the CPU need not be of the host's
// architecture.

#ifndef MARCHKIT_TOOLS_EMULATE_QEMU_CPU_H_
#define MARCHKIT_TOOLS_EMULATE_QEMU_CPU_H_

#include <string>
#include <string_view>
#include <vector>

namespace marchkit {

struct EmulatedCpu {
  std::string_view architecture;
  std::string_view name;
  std::string_view model;     // The nearest of QEMU's, or "" for a CPU that is not in the table.
  std::string_view features;  // With spaces between them.
};

// Returns the table's CPUs of an architecture, and their aliases.
std::vector<EmulatedCpu> CpusOf(std::string_view architecture);

// Returns those of `features` that QEMU cannot emulate.
std::vector<std::string_view> NotEmulated(std::string_view features);

// Returns the value of QEMU's -cpu for a CPU. Of the features that QEMU has switches for, it has
// only its own. `options` are the architecture's.
std::string QemuCpu(const EmulatedCpu& cpu, std::string_view options);

// Returns the first model or feature in a value of -cpu that is among the words that
// qemu_probe.sh printed, or "".
std::string FirstLacked(std::string_view cpu, std::string_view lacks);

}  // namespace marchkit

#endif  // MARCHKIT_TOOLS_EMULATE_QEMU_CPU_H_
