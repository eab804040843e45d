#include <omp.h>
#include <stdio.h>

int main(void) {
  int threads = 0;
#pragma omp parallel num_threads(3) reduction(| : threads)
  threads = 1 << omp_get_thread_num();
  printf("threads %d\n", threads);
}
