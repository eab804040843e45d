#ifndef WORDS_H_
#define WORDS_H_

#include <cstddef>

// Counts the runs of bytes other than spaces.
extern "C" size_t count_words(const char* text, size_t size);

#endif  // WORDS_H_
