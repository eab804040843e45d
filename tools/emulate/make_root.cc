// Usage: make_root PLAN FOLDER
//
// Fills the folder that QEMU lays over the host's root. The plan has these keys:
//
//   loader, library_folder   the old system's paths for those, from its root; the second may repeat
//   library                  a file for that folder, or a folder of them; the loader is among them

#include <filesystem>
#include <string>

#include "toolchain/support/files.h"
#include "toolchain/support/plan.h"

namespace {

namespace fs = std::filesystem;

void Copy(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  fs::copy_file(from, to, fs::copy_options::skip_existing);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) marchkit::support::Fail("usage: make_root PLAN FOLDER");
  const auto plan = marchkit::support::Plan::Read(argv[1]);
  const fs::path root = argv[2];
  const fs::path libraries = root / plan.One("library_folder");
  for (const fs::path library : plan.All("library")) {
    if (!fs::is_directory(library)) {
      Copy(library, libraries / library.filename());
      continue;
    }
    for (const fs::path& file : fs::directory_iterator(library)) {
      if (!fs::is_directory(file)) Copy(file, libraries / file.filename());
    }
  }
  for (const std::string& other : plan.All("library_folder")) {
    for (const fs::path& file : fs::directory_iterator(libraries)) {
      if (root / other != libraries) Copy(file, root / other / file.filename());
    }
  }

  const fs::path loader = root / plan.One("loader");
  if (loader.parent_path() != libraries) Copy(libraries / loader.filename(), loader);

  // With the host's cache the old loader would find the host's libc.
  fs::create_directories(root / "etc");
  marchkit::support::WriteFile(root / "etc/ld.so.cache", "");
}
