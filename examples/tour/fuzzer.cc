#include <cstdint>

#include "words.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (count_words(reinterpret_cast<const char*>(data), size) > size) __builtin_trap();
  return 0;
}
