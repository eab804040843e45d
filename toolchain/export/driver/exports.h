// Links a shared library under toolchain/plugin's policy, for CMake's marchkit_exports.

#ifndef MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_EXPORTS_H_
#define MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_EXPORTS_H_

#include <string>

#include "toolchain/export/driver/command.h"
#include "toolchain/export/driver/folder.h"
#include "toolchain/export/driver/options.h"

namespace marchkit::driver {

// `command` is the linker's, and `options` are the same taken apart. The file `request` has the
// user's part of the policy's plan. Returns the exit status.
int LinkWithExports(const Folder& folder, const std::string& request, const Options& options,
                    Words command);

}  // namespace marchkit::driver

#endif  // MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_EXPORTS_H_
