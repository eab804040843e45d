// Puts a new export in the place of an earlier one, and of nothing else.
//
//   const auto scratch = Begin(folder);
//   ...fill scratch / "new"...
//   Finish(folder);

#ifndef MARCHKIT_TOOLCHAIN_EXPORT_DESTINATION_H_
#define MARCHKIT_TOOLCHAIN_EXPORT_DESTINATION_H_

#include <filesystem>
#include <string>

namespace marchkit::destination {

// Returns a scratch folder beside `folder`, which is removed when the program exits. Ends the
// program if `folder` holds anything but an export. A second process waits here for the first.
std::filesystem::path Begin(const std::filesystem::path& folder);

void Finish(const std::filesystem::path& folder);

// For messages.
std::string Shown(const std::filesystem::path& path);

}  // namespace marchkit::destination

#endif  // MARCHKIT_TOOLCHAIN_EXPORT_DESTINATION_H_
