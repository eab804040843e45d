// Lets a sanitizer find the toolchain's llvm-symbolizer, which turns addresses into
// files and lines, although it is neither on PATH nor in a test's runfiles.
//
// The runtime searches PATH when no option names a symbolizer, and the linker sends
// that search here. The way to the toolchain starts from the program's own place in
// Bazel's output base, so the program holds no absolute path.
//
// This runs while the sanitizer starts up, so it calls nothing that is intercepted.
// objects.bzl defines MARCHKIT_SYMBOLIZER, a path below the output base.

#include <fcntl.h>
#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

// Weak, for a runtime that has no such function.
__attribute__((weak)) const char* search_path(const char* name) __asm__(
    "__real__ZN11__sanitizer16FindPathToBinaryEPKc");
const char* find_program(const char* name) __asm__("__wrap__ZN11__sanitizer16FindPathToBinaryEPKc");

static int starts_with(const char* text, const char* prefix) {
  while (*prefix && *text == *prefix) ++text, ++prefix;
  return !*prefix;
}

const char* find_program(const char* name) {
  static const char symbolizer[] = "/" MARCHKIT_SYMBOLIZER;
  static char path[PATH_MAX + sizeof symbolizer];
  if (starts_with(name, "llvm-symbolizer")) {
    // An output base holds execroot, and may itself lie inside another.
    for (long end = syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", path, PATH_MAX);
         --end > 0;) {
      if (!starts_with(path + end, "/execroot/")) continue;
      for (size_t i = 0; i < sizeof symbolizer; ++i) path[end + i] = symbolizer[i];
      if (syscall(SYS_faccessat, AT_FDCWD, path, X_OK) == 0) return path;
    }
  }
  return search_path(name);
}
