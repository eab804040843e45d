// The start-up guard: explains why a build cannot run on this CPU, before any of
// its code can die of an illegal instruction.
//
// This file alone is compiled for plain x86-64. guard.bzl defines:
//   MARCHKIT_GUARD_CPU       the name of the CPU that the rest is built for
//   MARCHKIT_GUARD_FEATURES  its required features, and _NAMES, the same in words
//   MARCHKIT_GUARD_LIBRARY   1 for a shared library, 0 for a program
//
// It makes its own system calls. It runs before the initialisers of libc and of
// sanitizers, whose versions of write and _exit may not work yet.

#define _GNU_SOURCE
#include <link.h>
#include <sys/syscall.h>

#include "toolchain/runtime/cpu_detect.h"
#include "toolchain/runtime/cpu_models.h"

// Tells the auditor what the guard demands, and which code is the guard's own.
// docs/audit.md has the format.
__asm__(
    ".text\n"
    ".Lguard_begin:\n"
    ".subsection 1\n"
    ".Lguard_end:\n"
    ".section .note.marchkit, \"a\", @note\n"
    ".balign 4\n"
    ".long 9, 2f - 1f, 1\n"
    ".asciz \"marchkit\"\n"
    ".balign 4\n"
    "1: .long .Lguard_begin - ., .Lguard_end - .\n"
    ".asciz \"" MARCHKIT_GUARD_CPU "\", \"" MARCHKIT_GUARD_NAMES
    "\"\n"
    "2: .balign 4\n"
    ".text\n");

enum { kCannotExecute = 126, kStandardError = 2, kLongestName = 1024 };

typedef struct {
  char text[kLongestName + 2048];
  size_t length;
} message;

static void add(message* m, const char* text) {
  while (*text && m->length < sizeof m->text) m->text[m->length++] = *text++;
}

// A file's name may hold characters that a terminal would obey.
static void add_file_name(message* m, const char* name) {
  for (int i = 0; i < kLongestName && name[i]; ++i) {
    m->text[m->length++] = name[i] >= ' ' && name[i] <= '~' ? name[i] : '?';
  }
}

static void add_features(message* m, const char* heading, marchkit_features features) {
  if (!features) return;
  add(m, heading);
  for (int i = 0; i < MARCHKIT_FEATURE_COUNT; ++i) {
    if (!(features >> i & 1)) continue;
    add(m, " ");
    for (const char* c = marchkit_feature_name(i); *c; ++c) {
      const char capital[] = {*c >= 'a' ? *c - 'a' + 'A' : *c, '\0'};
      add(m, capital);
    }
  }
  add(m, "\n");
}

static void system_call(long number, long first, const void* second, size_t third) {
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(first), "S"(second), "d"(third)
                   : "rcx", "r11", "memory");
}

#if MARCHKIT_GUARD_LIBRARY
static int find_this_library(struct dl_phdr_info* module, size_t size, void* name) {
  (void)size;
  for (int i = 0; i < module->dlpi_phnum; ++i) {
    const ElfW(Phdr)* segment = &module->dlpi_phdr[i];
    const uintptr_t offset = (uintptr_t)find_this_library - module->dlpi_addr - segment->p_vaddr;
    if (segment->p_type == PT_LOAD && offset < segment->p_memsz) {
      *(const char**)name = module->dlpi_name;
      return 1;
    }
  }
  return 0;
}
#endif

static void refuse(const char* name) {
#if MARCHKIT_GUARD_LIBRARY
  dl_iterate_phdr(find_this_library, (void*)&name);
#endif
  const marchkit_cpu cpu = marchkit_cpu_detect(marchkit_this_cpu(), MARCHKIT_ALL_FEATURES);
  const char* best = marchkit_cpu_best(&cpu)->name;
  char brand[49];
  marchkit_cpu_brand(marchkit_this_cpu(), brand);

  message m;
  m.length = 0;
  add_file_name(&m, name);
  add(&m, " cannot run on this CPU.\n  Built for: " MARCHKIT_GUARD_CPU "\n  This CPU:  ");
  add(&m, brand);
  add_features(&m, "\n  Missing:  ", MARCHKIT_GUARD_FEATURES & ~cpu.usable);
  add_features(&m, "  The CPU has these, but the OS or hypervisor has switched them off:",
               MARCHKIT_GUARD_FEATURES & cpu.disabled);
  add(&m, "  Use a build for ");
  add(&m, best);
  add(&m, ", or another machine.\n");
  system_call(SYS_write, kStandardError, m.text, m.length);
  system_call(SYS_exit_group, kCannotExecute, NULL, 0);
}

// glibc passes main's arguments to initialisers.
static void marchkit_cpu_guard(int argc, char** argv) {
  const marchkit_features needed = MARCHKIT_GUARD_FEATURES;
  if (marchkit_cpu_detect(marchkit_this_cpu(), needed).usable != needed) {
    refuse(argc > 0 ? argv[0] : "This program");
  }
}

// A program's .preinit_array runs before the initialisers of the libraries that
// it needs. A library has none, so it takes a priority ahead of any constructor's.
#if MARCHKIT_GUARD_LIBRARY
__attribute__((used, section(".init_array.00000")))
#else
__attribute__((used, section(".preinit_array")))
#endif
static void (*entry)(int, char**) = marchkit_cpu_guard;
