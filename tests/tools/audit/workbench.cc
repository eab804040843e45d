#include "tests/tools/audit/workbench.h"

#include "nlohmann/json.hpp"

namespace marchkit::test {

Result Workbench::Run(const std::string& script) const {
  return Shell(folder_, R"sh(
PATH="$TEST_SRCDIR/marchkit/tools/marchkit:$TEST_SRCDIR/marchkit_llvm/bin:$PATH"
sysroot="$TEST_SRCDIR/marchkit_sysroot_x86_64-2.17"
gcc="$(echo "$sysroot"/lib/gcc/*/*)"
cc() { clang --sysroot="$sysroot" --gcc-install-dir="$gcc" -static-libgcc -fuse-ld=lld -w -O1 -fPIC "$@"; }
)sh" + script);
}

void Workbench::Do(const std::string& script) const {
  EXPECT_THAT(Run(script), Exits(0, "")) << script;
}

void Workbench::Build(const std::string& name, const std::string& source,
                      const std::string& flags) const {
  WriteFile(folder_ + "/" + name + ".c", source);
  Do("cc -o " + name + " " + flags + " " + name + ".c; rm " + name + ".c");
}

nlohmann::json Workbench::Json(const std::string& arguments) const {
  return nlohmann::json::parse(Audit("--json " + arguments).out);
}

}  // namespace marchkit::test
