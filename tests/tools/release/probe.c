// Prints the CPU that it was built for, and all that it was started with.
// Its exit status is the number of its arguments. With "die" it ends by a signal,
// and with "memfd" it calls memfd_create, which came with Linux 3.17.

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/tools/release/include/greeting/greeting.h"

#define QUOTE(word) #word
#define TEXT(macro) QUOTE(macro)

int main(int argc, char** argv, char** environment) {
  if (argc > 1 && strcmp(argv[1], "die") == 0) raise(SIGUSR1);
  if (argc > 1 && strcmp(argv[1], "memfd") == 0) syscall(319, "", 0);
  printf("%s from %s\n", greeting(), TEXT(BUILT_FOR));
  for (; *argv; ++argv) printf("[%s]", *argv);
  for (; *environment; ++environment) printf("{%s}", *environment);
  return argc - 1;
}
