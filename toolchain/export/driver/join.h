// Makes a static library of bundles.h's bundles, through toolchain/multi_cpu's engine.

#ifndef MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_JOIN_H_
#define MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_JOIN_H_

#include <string>

#include "toolchain/export/driver/command.h"
#include "toolchain/export/driver/folder.h"

namespace marchkit::driver {

struct Library {
  Words inputs;  // Bundles, plain objects, which are passed on, and archives of both.
  Words functions;
  Words headers;
  std::string archive;  // It may be one of the inputs.
};

// Returns the exit status.
int JoinBundles(const Folder& folder, const Library& library);

}  // namespace marchkit::driver

#endif  // MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_JOIN_H_
