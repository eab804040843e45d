// Usage: release certify PLAN MANIFEST
//        release pack PLAN MANIFEST ARCHIVE
//        release pack-debug PLAN ARCHIVE
//        release sum FILE... OUTPUT
//
// Makes a release, in steps that a build system runs only as far as it needs. The plan has these
// keys, where a key in brackets follows the one before it:
//
//   label, name              the target's name for messages, and the release's own
//   objcopy, bsdtar          those programs
//   abi, gpu, allow, allow_file   what the audit holds the files to
//   macros                   the compiler's predefined macros, for the toolchain's versions
//   library                  a shared or static library
//   runtime                  a library that goes with any program or shared library
//   packaged                 likewise, but it is copied as it is, and not if it is `provided`
//   header [as]              a header, and its path in its project
//   license [as]             a licence, and its path among the others
//   unlicensed               a project that is linked in, and has no licence here
//   other [folder]           any other file, and its folder as the user typed it
//   launcher                 the launcher, if there are builds for several CPUs
//
// Then come the builds. The first is for what every CPU shares, and any others are for one CPU
// each, from the least capable to the most:
//
//   build                    its CPU's name
//   needs                    that CPU's features as a hexadecimal mask, if the table lacks it
//   audit_cpu                that CPU as the auditor takes it
//   compile_flag, link_flag  for the manifest
//   program                  a program of this build
//
// A release of installed trees has these keys in place of `macros` and those that name files:
//
//   all                      is there if a failed audit is to show its lists whole
//   patchelf                 that program
//   library_folder           where to look for libraries, before the system's folders
//   license_of [text]        a pattern of such libraries, and their licence
//   tree                     a build's tree. With an empty `build`, the guards in it name the CPU.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "toolchain/support/files.h"
#include "toolchain/support/plan.h"
#include "toolchain/support/text.h"
#include "toolchain/support/workshop.h"
#include "tools/release/certify.h"
#include "tools/release/layout.h"
#include "tools/release/pack.h"

namespace marchkit::release {
namespace {

int Run(const std::vector<std::string>& words) {
  const std::string command = words.size() >= 3 ? words[0] : "";
  if (command == "sum") {
    Files files;
    for (size_t i = 1; i + 1 < words.size(); ++i) {
      files[std::filesystem::path(words[i]).filename()] = words[i];
    }
    support::WriteFile(words.back(), Checksums(files));
    return 0;
  }
  if (command != "certify" && command != "pack" && command != "pack-debug") {
    support::Fail("usage: release certify|pack|pack-debug|sum ARGUMENT...");
  }
  const auto plan = support::Plan::Read(words[1]);
  const std::string& output = words.back();
  const support::Workshop scratch("", output + ".scratch");
  const Layout layout = LayOut(plan, scratch);
  if (command == "certify") return Certify(plan, layout, scratch, output) ? 0 : 1;
  if (command == "pack") Pack(plan, layout, scratch, /*manifest=*/words[2], output);
  if (command == "pack-debug") PackDebug(plan, layout, scratch, output);
  return 0;
}

}  // namespace
}  // namespace marchkit::release

int main(int argc, char** argv) {
  try {
    return marchkit::release::Run({argv + 1, argv + argc});
  } catch (const std::filesystem::filesystem_error& error) {
    marchkit::support::Fail(marchkit::Printable(error.what()));
  }
}
