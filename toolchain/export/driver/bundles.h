// Compiles a source once for each CPU, into one file that a build system takes for an object.
//
// That *bundle* is kBundleMark and then an archive. That has a plan with these keys, and then
// NAME.o for each variant:
//
//   cpu        each CPU of the export's architecture that was asked for
//   variant    a CPU that has an object, the floor first. `features` follows, with the mask of
//              what its flags turned on.

#ifndef MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_BUNDLES_H_
#define MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_BUNDLES_H_

#include "toolchain/export/driver/command.h"
#include "toolchain/export/driver/folder.h"
#include "toolchain/support/plan.h"

namespace marchkit::driver {

// A linker takes it for a script, and fails with these words.
inline constexpr char kBundleMark[] = "only_multi_cpu_join_can_read_this_object\n";

// The export's part of the engine's plan. It also has `name` lines of TYPED=CPU for every
// architecture, and `flag` lines of CPU=FLAG for its own.
inline constexpr char kCpuTable[] = "libexec/cpus";

// `command` would compile the source for the floor. Returns the exit status.
int CompileBundle(const Folder& folder, const support::Plan& table, const Words& cpus,
                  const Words& command);

}  // namespace marchkit::driver

#endif  // MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_BUNDLES_H_
