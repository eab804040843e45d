// The exported folder that this program is in, and what the compiler tells the linker.

#ifndef MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_FOLDER_H_
#define MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_FOLDER_H_

#include <filesystem>
#include <string>

#include "toolchain/export/driver/command.h"
#include "toolchain/support/plan.h"

namespace marchkit::driver {

// Clang stands between the two programs, so these go through the environment. As arguments they
// would count as inputs, and make it link when it was asked only for its version.
inline constexpr char kChosenLinker[] = "_MARCHKIT_LINKER";
inline constexpr char kCpuFlagsOfLink[] = "_MARCHKIT_CPU_FLAGS";
inline constexpr char kInProbe[] = "_MARCHKIT_PROBE";
inline constexpr char kSanitized[] = "_MARCHKIT_SANITIZED";

// Unset and empty are the same.
std::string Variable(const char* name);
void SetVariable(const char* name, const std::string& value);

// Says that the output may not run where the export promises. It never fails a build, and is
// silent in a configure script's probes, some of which take any message for a failure.
void Warn(const std::string& message);

// False also where the path cannot be examined.
bool Exists(const std::filesystem::path& path);

class Folder {
 public:
  // Fails unless the program is in a whole export, at a path that Clang can use.
  Folder();

  std::string Path(const std::string& relative) const { return root_ + "/" + relative; }
  bool Holds(const std::filesystem::path& path) const;

  // This program's file name, whichever link started it.
  const std::string& program() const { return program_; }

  // The values of a key in libexec/settings, which flags.bzl describes.
  Words Setting(const std::string& key) const;
  std::string Cpu() const { return Setting("cpu").at(0); }
  std::string CxxRuntime() const { return Setting("cxx_runtime").at(0); }

  // The command that starts Clang with a configuration file of bin/, and with no other.
  Words Clang(const std::string& configuration) const;

 private:
  std::string root_;
  std::string program_;
  support::Plan settings_;
};

}  // namespace marchkit::driver

#endif  // MARCHKIT_TOOLCHAIN_EXPORT_DRIVER_FOLDER_H_
