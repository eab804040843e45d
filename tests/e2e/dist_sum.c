// A user's program, which the host's gcc links against an unpacked release.

#include <marchkit.h>
#include <stdio.h>

int main(void) {
  const float terms[] = {1.5f, 2.25f};
  float sum = 0;
  if (marchkit_scaled_add(MARCHKIT_F32, &sum, 1, &terms[0], 1, &terms[1], 1) != MARCHKIT_OK)
    return 1;
  return printf("%g\n", sum) < 0;
}
