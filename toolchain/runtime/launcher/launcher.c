// bin/NAME of a release for several CPUs: replaces itself by the best bin/NAME.CPU.
//
// The builds are real files in the launcher's own folder, so $ORIGIN is the same
// for them as it would be for a program in its place.

#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "toolchain/runtime/cpu_cap.h"
#include "toolchain/runtime/cpu_detect.h"
#include "toolchain/runtime/cpu_models.h"
#include "toolchain/runtime/refusal.h"

// tools/release/layout.cc overwrites this with "NAME/CPU/CPU/.../", from the least
// capable CPU to the most, and pads it with spaces. A CPU that is not in the
// table is followed by its features: "CPU=0x1f".
__attribute__((used, section(".marchkit.builds"))) static char description[1024] = "launcher/k8/";

typedef struct {
  const char* name;
  marchkit_features features;
} build;

typedef struct {
  const char* name;
  int count;
  build cpus[sizeof description / 2];  // A name and its slash take at least two bytes.
} builds;

static builds read_builds(void) {
  char* rest = description;
  // Keeps the compiler from using the placeholder's text.
  __asm__("" : "+r"(rest));
  description[sizeof description - 1] = '\0';
  builds all = {.name = strsep(&rest, "/")};
  for (char* mask = strsep(&rest, "/"); rest; mask = strsep(&rest, "/")) {
    const char* cpu = strsep(&mask, "=");
    all.cpus[all.count++] =
        (build){cpu, mask ? strtoull(mask, NULL, 16) : marchkit_cpu_find(cpu)->features};
  }
  return all;
}

// Returns the most capable build that needs no more than `usable`, or null.
static const build* best(const builds* all, marchkit_features usable) {
  for (int i = all->count - 1; i >= 0; --i) {
    if (!(all->cpus[i].features & ~usable)) return &all->cpus[i];
  }
  return NULL;
}

__attribute__((noreturn)) static void refuse_cpu(const char* caller, const builds* all,
                                                 marchkit_features usable) {
  marchkit_message names = {.length = 0};
  marchkit_features nearest = MARCHKIT_ALL_FEATURES;
  for (int i = 0; i < all->count; ++i) {
    marchkit_add(&names, i ? ", " : "");
    marchkit_add(&names, all->cpus[i].name);
    const marchkit_features missing = all->cpus[i].features & ~usable;
    if (__builtin_popcountll(missing) < __builtin_popcountll(nearest)) nearest = missing;
  }
  marchkit_message m;
  marchkit_refusal_begin(&m, caller, names.text);
  if (nearest) {
    marchkit_refusal_add_features(&m, nearest);
  } else {
    marchkit_add(&m,
                 "  MARCHKIT_CPU rules out every build that it could run. Raise or unset it.\n");
  }
  marchkit_refuse(&m);
}

__attribute__((noreturn)) static void refuse_file(const char* caller, const char* path) {
  marchkit_message m = {.length = 0};
  marchkit_add_file_name(&m, caller);
  marchkit_add(&m, " cannot start ");
  marchkit_add_file_name(&m, path);
  marchkit_add(&m, ": ");
  marchkit_add(&m, strerror(errno));
  marchkit_add(
      &m, ".\n  Keep the release's folder whole, and link to the program rather than copy it.\n");
  marchkit_refuse(&m);
}

// Writes the launcher's absolute path, with no link in it. Returns 0 if it cannot.
static int find_self(const char* caller, char path[PATH_MAX]) {
  // After `ld.so PROGRAM`, the kernel knows only of the loader.
  if (!getauxval(AT_BASE)) return realpath(caller, path) != NULL;
  const ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);
  // A chroot may have no /proc.
  if (length < 0) return realpath((const char*)getauxval(AT_EXECFN), path) != NULL;  // NOLINT
  path[length] = '\0';
  return 1;
}

int main(int argc, char** argv) {
  const builds all = read_builds();
  const char* caller = argc > 0 ? argv[0] : all.name;

  marchkit_features wanted = 0;
  for (int i = 0; i < all.count; ++i) wanted |= all.cpus[i].features;
  const marchkit_features usable = marchkit_cpu_detect(marchkit_this_cpu(), wanted).usable;
  const build* cpu = best(&all, usable & marchkit_cpu_cap());
  if (!cpu) refuse_cpu(caller, &all, usable);

  char path[PATH_MAX + sizeof description];
  if (!find_self(caller, path)) refuse_file(caller, all.name);
  stpcpy(stpcpy(stpcpy(strrchr(path, '/') + 1, all.name), "."), cpu->name);
  execv(path, argv);
  refuse_file(caller, path);
}
