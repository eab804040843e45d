// Notices flags and variables that bring in another system's C or C++ headers.

#ifndef MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_HEADERS_H_
#define MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_HEADERS_H_

#include "toolchain/export/driver/command.h"
#include "toolchain/export/driver/folder.h"
#include "toolchain/export/driver/options.h"

namespace marchkit::driver {

// Warns of each, and returns the flags that put such folders behind the sysroot's.
Words CheckHeaders(const Folder& folder, const Options& options);

// Debian's pyconfig.h only includes the real one from a folder of the host's headers, which is not
// searched. Returns flags that put the real one in its place.
Words FlagsForDebiansPython(const Folder& folder, const Options& options);

}  // namespace marchkit::driver

#endif  // MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_HEADERS_H_
