// The architectures that policies are written for, and how their systems are laid out.

#ifndef MARCHKIT_TOOLS_AUDIT_SYSTEM_PLATFORMS_H_
#define MARCHKIT_TOOLS_AUDIT_SYSTEM_PLATFORMS_H_

#include <elf.h>

#include <cstdint>
#include <string_view>

namespace marchkit::audit {

struct Platform {
  std::string_view name;  // As in a wheel's tag.
  uint16_t machine;
  bool wide;
  bool big_endian;
  std::string_view loader;   // glibc's.
  std::string_view triplet;  // Debian's folder of libraries.
  // The names of musl's loader and of Alpine's libc have these in them.
  std::string_view musl_loader, musl_library;

  std::string_view loader_name() const { return loader.substr(loader.rfind('/') + 1); }
};

inline constexpr Platform kPlatforms[] = {
    {"x86_64", EM_X86_64, true, false, "/lib64/ld-linux-x86-64.so.2", "x86_64-linux-gnu", "x86_64",
     "x86_64"},
    {"aarch64", EM_AARCH64, true, false, "/lib/ld-linux-aarch64.so.1", "aarch64-linux-gnu",
     "aarch64", "aarch64"},
    {"i686", EM_386, false, false, "/lib/ld-linux.so.2", "i386-linux-gnu", "i386", "x86"},
    {"armv7l", EM_ARM, false, false, "/lib/ld-linux-armhf.so.3", "arm-linux-gnueabihf", "armhf",
     "armv7"},
    {"ppc64", EM_PPC64, true, true, "/lib64/ld64.so.1", "powerpc64-linux-gnu", "powerpc64",
     "ppc64"},
    {"ppc64le", EM_PPC64, true, false, "/lib64/ld64.so.2", "powerpc64le-linux-gnu", "powerpc64le",
     "ppc64le"},
    {"s390x", EM_S390, true, true, "/lib/ld64.so.1", "s390x-linux-gnu", "s390x", "s390x"},
    {"riscv64", 243, true, false, "/lib/ld-linux-riscv64-lp64d.so.1", "riscv64-linux-gnu",
     "riscv64", "riscv64"},
    {"loongarch64", 258, true, false, "/lib64/ld-linux-loongarch-lp64d.so.1",
     "loongarch64-linux-gnu", "loongarch64", "loongarch64"},
    // Any other machine. It has to be last.
    {"", EM_NONE, false, false, "", "", "", ""}};

inline constexpr const Platform& kX8664 = kPlatforms[0];
inline constexpr const Platform& kAarch64 = kPlatforms[1];

inline const Platform& PlatformOf(uint16_t machine, bool wide, bool big_endian) {
  const Platform* platform = kPlatforms;
  while (!platform->name.empty() && (platform->machine != machine || platform->wide != wide ||
                                     platform->big_endian != big_endian)) {
    ++platform;
  }
  return *platform;
}

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_SYSTEM_PLATFORMS_H_
