// What is particular to a Python wheel: the promise in its name, and where its files are installed.

#ifndef MARCHKIT_TOOLS_AUDIT_WHEEL_H_
#define MARCHKIT_TOOLS_AUDIT_WHEEL_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/support/status.h"
#include "tools/audit/system/abis.h"

namespace marchkit::audit {

struct WheelTag {
  std::string name;          // As "manylinux_2_28_x86_64".
  const Abi* abi = nullptr;  // Null for a tag that promises no ABI, such as "linux_x86_64".
  std::string platform;      // Empty for a tag that no ELF file fits, such as "any".
};

// Returns no tags for a name that is not of a wheel's form.
StatusOr<std::vector<WheelTag>> ParseWheelTags(std::string_view file_name);

// Returns where a member lies once installed, relative to the other members.
std::filesystem::path InstalledPath(const std::filesystem::path& member);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_WHEEL_H_
