// The named CPUs: finds one by its name, or the one that suits a machine best.

#ifndef MARCHKIT_TOOLCHAIN_RUNTIME_CPU_MODELS_H_
#define MARCHKIT_TOOLCHAIN_RUNTIME_CPU_MODELS_H_

#include <stddef.h>

#include "toolchain/runtime/cpu_detect.h"

typedef struct {
  char name[16];
  char vendor[6];  // "intel", "amd", "arm", or empty for a level.
  uint16_t rank;   // Even, and higher for a more capable CPU.
  marchkit_features features;
} marchkit_cpu_model;

#define MARCHKIT_X(name, vendor, rank, features) {name, vendor, rank, features},
static const marchkit_cpu_model marchkit_cpu_models[] = {MARCHKIT_CPU_TABLE(MARCHKIT_X)};
#undef MARCHKIT_X

enum { MARCHKIT_CPU_MODEL_COUNT = sizeof marchkit_cpu_models / sizeof marchkit_cpu_models[0] };

// Returns the next letter or digit in lower case and steps past it; 0 at the end.
static inline char marchkit_next_name_character(const char** text) {
  while (**text) {
    const char c = *(*text)++;
    if (c >= 'A' && c <= 'Z') return (char)(c - 'A' + 'a');
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) return c;
  }
  return 0;
}

// Compares names, ignoring letter case, spaces and punctuation.
static inline int marchkit_same_name(const char* a, const char* b) {
  for (;;) {
    const char c = marchkit_next_name_character(&a);
    if (c != marchkit_next_name_character(&b)) return 0;
    if (!c) return 1;
  }
}

// Returns the CPU with this name, or null.
static inline const marchkit_cpu_model* marchkit_cpu_find(const char* text) {
#define MARCHKIT_X(alias, name) \
  if (marchkit_same_name(text, alias)) text = name;
  MARCHKIT_CPU_ALIASES(MARCHKIT_X)
#undef MARCHKIT_X
  for (int i = 0; i < MARCHKIT_CPU_MODEL_COUNT; ++i) {
    if (marchkit_same_name(text, marchkit_cpu_models[i].name)) return &marchkit_cpu_models[i];
  }
  return NULL;
}

// Returns the most capable CPU whose builds run on `cpu`. Between equal ranks the
// machine's own vendor wins, and then the table's order decides, so the older one does.
static inline const marchkit_cpu_model* marchkit_cpu_best(const marchkit_cpu* cpu) {
  const char* vendor = marchkit_same_name(cpu->vendor, "GenuineIntel")   ? "intel"
                       : marchkit_same_name(cpu->vendor, "AuthenticAMD") ? "amd"
                                                                         : "";
  const marchkit_cpu_model* best = &marchkit_cpu_models[0];
  int best_score = 1;  // The vendor alone does not beat the baseline.
  for (int i = 0; i < MARCHKIT_CPU_MODEL_COUNT; ++i) {
    const marchkit_cpu_model* model = &marchkit_cpu_models[i];
    const int score = model->rank + marchkit_same_name(model->vendor, vendor);
    if (!(model->features & ~cpu->usable) && score > best_score) {
      best = model;
      best_score = score;
    }
  }
  return best;
}

#endif  // MARCHKIT_TOOLCHAIN_RUNTIME_CPU_MODELS_H_
