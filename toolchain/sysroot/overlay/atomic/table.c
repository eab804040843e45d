// The table is on no module's memory, so that they can be unloaded in any order. The last frees it.

#define _GNU_SOURCE

#include "table.h"

#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

// Modules from different releases meet in one process. So Table, Index and the use of a slot are
// fixed for as long as the note has this name and type.
#define NOTE_NAME "marchkit-atomic"
enum { kNoteType = 1, kLockBits = 6, kLocks = 1 << kLockBits };

typedef struct {
  _Alignas(64) pthread_mutex_t mutex;  // On a cache line of its own. Zeros are an unlocked mutex.
} Lock;

typedef struct {
  Lock locks[kLocks];
  _Atomic size_t users;
} Table;

// A module's table, or null. The lowest bit is set while another module copies it.
typedef _Atomic uintptr_t Slot;
enum { kBeingCopied = 1 };

__attribute__((used)) static Slot slot __asm__("marchkit_atomic_slot");

// The note holds the distances to the slot and to the ELF header, which need no relocation.
__asm__(
    ".pushsection .note.marchkit-atomic, \"a\", %note\n"
    ".balign 4\n"
    ".long 16, 8, 1\n"
    ".asciz \"" NOTE_NAME
    "\"\n"
    ".long marchkit_atomic_slot - .\n"
    ".weak __ehdr_start\n"
    ".hidden __ehdr_start\n"
    ".long __ehdr_start - .\n"
    ".popsection");

// Held around the table's lock of the same index. They keep Leave from taking the table away from
// this module's threads, which may still run when it is called at exit.
static Lock gates[kLocks];

static size_t Index(const void* object) {
  return ((uintptr_t)object >> 3) * 0x9e3779b97f4a7c15 >> (64 - kLockBits);
}

static Table* TableIn(uintptr_t value) {
  return (Table*)(value & ~(uintptr_t)kBeingCopied);  // NOLINT(performance-no-int-to-ptr)
}

static void Release(Table* table) {
  if (--table->users == 0) munmap(table, sizeof(Table));
}

static size_t RoundUp(size_t size, size_t alignment) { return (size + alignment - 1) & -alignment; }

// Returns how far a tool such as patchelf has moved a note. Displacement in
// toolchain/support/elf/notes.cc has the reasoning.
static uintptr_t Displacement(const struct dl_phdr_info* module, const int32_t* to_header) {
  const uintptr_t header = (uintptr_t)to_header + *to_header - module->dlpi_addr;
  uintptr_t lowest = UINTPTR_MAX;
  for (size_t i = 0; i < module->dlpi_phnum; ++i) {
    const Elf64_Phdr* segment = &module->dlpi_phdr[i];
    const uintptr_t start = segment->p_vaddr - segment->p_offset;
    if (segment->p_type == PT_LOAD && start < lowest) lowest = start;
  }
  if (header == lowest || header == 0) return 0;
  return header - (module->dlpi_addr != 0 ? lowest : RoundUp(lowest, 0x10000));
}

static Slot* FindSlot(const struct dl_phdr_info* module, char* notes, size_t size,
                      size_t alignment) {
  for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= size;) {
    const Elf64_Nhdr* note = (const Elf64_Nhdr*)(notes + at);
    const size_t content = RoundUp(at + sizeof(*note) + note->n_namesz, alignment);
    at = RoundUp(content + note->n_descsz, alignment);
    if (at <= size && note->n_type == kNoteType && note->n_namesz == sizeof(NOTE_NAME) &&
        memcmp(note + 1, NOTE_NAME, sizeof(NOTE_NAME)) == 0) {
      const int32_t* distances = (const int32_t*)(notes + content);
      const uintptr_t moved = note->n_descsz >= 8 ? Displacement(module, distances + 1) : 0;
      return (Slot*)(notes + content + distances[0] - moved);
    }
  }
  return NULL;
}

// Counts one more user of a slot's table, before the slot's module can leave and free it.
static Table* Copy(Slot* other) {
  Table* table = TableIn(atomic_fetch_or(other, kBeingCopied));
  if (table != NULL) ++table->users;
  *other &= ~(uintptr_t)kBeingCopied;
  return table;
}

static int CopyFromModule(struct dl_phdr_info* module, size_t size, void* result) {
  (void)size;
  for (size_t i = 0; i < module->dlpi_phnum; ++i) {
    const Elf64_Phdr* segment = &module->dlpi_phdr[i];
    if (segment->p_type != PT_NOTE) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    char* notes = (char*)(module->dlpi_addr + segment->p_vaddr);
    Slot* other = FindSlot(module, notes, segment->p_memsz, segment->p_align == 8 ? 8 : 4);
    if (other != NULL) return (*(Table**)result = Copy(other)) != NULL;
  }
  return 0;
}

static Table* NewTable(void) {
  Table* table =
      mmap(NULL, sizeof(Table), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (table == MAP_FAILED) abort();  // An atomic operation has no way to fail.
  table->users = 1;
  return table;
}

// dl_iterate_phdr calls this with the loader's recursive lock held. So no other module joins, or
// is unmapped, between the search and the filling of the slot.
static int Join(struct dl_phdr_info* module, size_t size, void* create) {
  (void)module;
  (void)size;
  Table* table = NULL;
  dl_iterate_phdr(CopyFromModule, &table);
  if (table == NULL && *(bool*)create) table = NewTable();
  uintptr_t empty = 0;
  if (table != NULL && !atomic_compare_exchange_strong(&slot, &empty, (uintptr_t)table)) {
    Release(table);
  }
  return 1;
}

bool marchkit_atomic_join_table(bool create) {
  dl_iterate_phdr(Join, &create);
  return TableIn(slot) != NULL;
}

// Runs after the module's other destructors. Any later operation joins again.
__attribute__((destructor(101))) static void Leave(void) {
  if (TableIn(slot) == NULL) return;
  // A gate that is held means that this is the exit of a process with threads, which frees all.
  size_t held = 0;
  while (held < kLocks && pthread_mutex_trylock(&gates[held].mutex) == 0) ++held;
  if (held == kLocks) {
    Table* table = TableIn(slot);
    for (uintptr_t value = (uintptr_t)table; !atomic_compare_exchange_strong(&slot, &value, 0);
         value = (uintptr_t)table) {
      sched_yield();
    }
    Release(table);
  }
  while (held > 0) pthread_mutex_unlock(&gates[--held].mutex);
}

bool marchkit_atomic_lock(const void* object) {
  const size_t index = Index(object);
  pthread_mutex_lock(&gates[index].mutex);
  Table* table = TableIn(slot);
  if (table == NULL) {
    pthread_mutex_unlock(&gates[index].mutex);
    return false;
  }
  pthread_mutex_lock(&table->locks[index].mutex);
  // A mutex alone is not sequentially consistent with operations that take none.
  atomic_thread_fence(memory_order_seq_cst);
  return true;
}

void marchkit_atomic_unlock(const void* object) {
  const size_t index = Index(object);
  atomic_thread_fence(memory_order_seq_cst);
  pthread_mutex_unlock(&TableIn(slot)->locks[index].mutex);
  pthread_mutex_unlock(&gates[index].mutex);
}
