// The start-up guard: explains why a build cannot run on this CPU, before any of
// its code can die of an illegal instruction.
//
// This file alone is compiled for the architecture's baseline. objects.bzl defines:
//   MARCHKIT_GUARD_CPU       the name of the CPU that the rest is built for
//   MARCHKIT_GUARD_FEATURES  its required features, and _NAMES, the same in words
//   MARCHKIT_GUARD_LIBRARY   1 for a shared library, 0 for a program

#define _GNU_SOURCE
#include <link.h>

#include "toolchain/runtime/cpu_detect.h"
#include "toolchain/runtime/refusal.h"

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
    ".balign 4\n"
    ".weak __ehdr_start\n"
    ".hidden __ehdr_start\n"
    ".long __ehdr_start - .\n"
    "2:\n"
    ".text\n");

// A library may be linked without libc, and with -z defs.
#pragma weak dl_iterate_phdr

static int find_this_module(struct dl_phdr_info* module, size_t size, void* name) {
  (void)size;
  for (int i = 0; i < module->dlpi_phnum; ++i) {
    const ElfW(Phdr)* segment = &module->dlpi_phdr[i];
    const uintptr_t offset = (uintptr_t)find_this_module - module->dlpi_addr - segment->p_vaddr;
    if (segment->p_type == PT_LOAD && offset < segment->p_memsz) {
      // A program has no name here.
      if (module->dlpi_name && *module->dlpi_name) *(const char**)name = module->dlpi_name;
      return 1;
    }
  }
  return 0;
}

// glibc passes main's arguments to initialisers.
static void marchkit_cpu_guard(int argc, char** argv) {
  static char has_passed;
  const marchkit_features needed = MARCHKIT_GUARD_FEATURES;
  if (has_passed || marchkit_cpu_detect(marchkit_this_cpu(), needed).usable == needed) {
    has_passed = 1;
    return;
  }
  const char* name = argc > 0 ? argv[0] : "This program";
  if (dl_iterate_phdr) dl_iterate_phdr(find_this_module, (void*)&name);
  marchkit_message m;
  marchkit_refusal_begin(&m, name, MARCHKIT_GUARD_CPU);
  marchkit_refusal_add_features(&m, needed);
  marchkit_refuse(&m);
}

typedef void initialiser(int, char**);

// A library's entry takes a priority ahead of any constructor's. A program's guard has it too,
// since other build systems link their libraries with a program's flags.
__attribute__((used, section(".init_array.00000"))) static initialiser* entry = marchkit_cpu_guard;

// A program's runs before the initialisers of the libraries that it needs.
// GNU ld refuses this section in a library.
#if !MARCHKIT_GUARD_LIBRARY
__attribute__((used, section(".preinit_array"))) static initialiser* first = marchkit_cpu_guard;
#endif
