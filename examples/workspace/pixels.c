#include "pixels.h"

size_t count_white(const unsigned char* pixels, size_t n) {
  size_t count = 0;
  for (size_t i = 0; i < n; ++i) count += pixels[i] == 255;
  return count;
}
