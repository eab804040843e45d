#include "tests/tools/release/unpack.h"

#include <filesystem>

namespace marchkit::test {

namespace fs = std::filesystem;

std::string Unpack(const std::string& archive) {
  std::string folder = ScratchFolder() + "/my release";
  fs::create_directory(folder);
  Output({"tar", "-C", folder, "--strip-components=1", "-xzf", archive});
  return folder;
}

BareRoot::BareRoot(const std::string& archive) {
  Output({"tar", "-C", folder_, "-xzf", archive});
  const fs::path libraries = folder_ + "/lib64";
  fs::create_directory(libraries);
  for (const fs::path library : Split(GLIBC))
    fs::copy_file(library, libraries / library.filename());
}

bool BareRoot::available() const { return Run({"/lib64/libc.so.6"}).status != 77; }

void BareRoot::AddProc() const { fs::create_directory(folder_ + "/proc"); }

Result BareRoot::Run(std::vector<std::string> command) const {
  command.insert(command.begin(), {ENTER_ROOT, folder_});
  return Execute(command);
}

}  // namespace marchkit::test
