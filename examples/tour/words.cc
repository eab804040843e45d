#include "words.h"

size_t count_words(const char* text, size_t size) {
  size_t count = 0;
  for (size_t i = 0; i < size; ++i) count += text[i] != ' ' && (i == 0 || text[i - 1] == ' ');
  return count;
}
