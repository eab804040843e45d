// Uses, with no linkopts, what became part of libc only in glibc 2.34. Also calls assembly.

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <time.h>

int from_plain_assembly(void);
int from_preprocessed_assembly(void);

static void* work(void* result) {
  *(double*)result = cbrt(*(double*)result);
  return NULL;
}

int main(void) {
  double value = 27;
  pthread_t thread;
  timer_t timer;
  if (pthread_create(&thread, NULL, work, &value) || pthread_join(thread, NULL) ||
      timer_create(CLOCK_MONOTONIC, NULL, &timer) || !dlopen("libm.so.6", RTLD_NOW)) {
    return 1;
  }
  printf("%.0f %d %d\n", value, from_plain_assembly(), from_preprocessed_assembly());
  return 0;
}
