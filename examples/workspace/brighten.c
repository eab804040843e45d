#include <stdio.h>

#include "marchkit.h"
#include "pixels.h"

int main(void) {
  unsigned char pixels[256];
  for (int i = 0; i < 256; ++i) pixels[i] = i;
  if (marchkit_scale(MARCHKIT_U8, pixels, pixels, 2, 256) != MARCHKIT_OK) return 1;
  printf("%zu white pixels, from the %s kernels\n", count_white(pixels, 256),
         marchkit_kernel_cpu());
}
