// Unpacks releases, as their users would.

#ifndef MARCHKIT_TESTS_TOOLS_RELEASE_UNPACK_H_
#define MARCHKIT_TESTS_TOOLS_RELEASE_UNPACK_H_

#include <string>
#include <vector>

#include "tests/support/process.h"

namespace marchkit::test {

// Returns a new folder, with a space in its name, that holds what the archive's top folder does.
std::string Unpack(const std::string& archive);

// A root with an unpacked archive, glibc's libraries and nothing else, under a
// kernel that offers only the system calls of Linux 3.10.
class BareRoot {
 public:
  explicit BareRoot(const std::string& archive);

  // Whether this machine lets a process change its root.
  bool available() const;

  // glibc needs /proc to resolve a program's $ORIGIN.
  void AddProc() const;

  Result Run(std::vector<std::string> command) const;

 private:
  std::string folder_ = ScratchFolder();
};

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_TOOLS_RELEASE_UNPACK_H_
