#ifndef PIXELS_H_
#define PIXELS_H_

#include <stddef.h>

size_t count_white(const unsigned char* pixels, size_t n);

#endif  // PIXELS_H_
