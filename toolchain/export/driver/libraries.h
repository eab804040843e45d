// Keeps another system's C and C++ runtimes out of a link.
//
// The user's -L folders come before the sysroot's, and build systems name folders such as conda's
// lib or /usr/lib64 for the sake of some other library in them.

#ifndef MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_LIBRARIES_H_
#define MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_LIBRARIES_H_

#include <filesystem>
#include <vector>

#include "toolchain/export/driver/folder.h"
#include "toolchain/export/driver/options.h"

namespace marchkit::driver {

// Turns each -l that would find such a runtime into the path of the export's. Warns of whatever
// else the link takes from a system's own folder, and of a runtime that is named by its path.
void KeepOwnRuntimes(const Folder& folder, Options& options);

// Returns the files that a link names, by their paths or with -l.
std::vector<std::filesystem::path> InputsOf(const Options& options);

}  // namespace marchkit::driver

#endif  // MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_LIBRARIES_H_
