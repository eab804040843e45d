// Uses all that the toolchain links into a dynamic program in place of glibc 2.17's own objects.

#define _GNU_SOURCE

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "tests/toolchain/libc/check.h"

void _start(void);
void _init(void);
void _fini(void);
void __libc_csu_init(void);

static char** arguments;
static int steps;

__attribute__((constructor)) static void Initialise(int argc, char** argv, char** environment) {
  CHECK(argv[argc] == NULL && environment == environ && ++steps == 1);
  arguments = argv;
}

static void AtExit(void) { CHECK(++steps == 3); }

// main returns a failure, so the program passes only if it gets here.
__attribute__((destructor)) static void Finalise(void) { _exit(steps == 3 ? 0 : 1); }

static void InChild(void) { steps = 42; }

static void AtQuickExit(void) { _exit(steps); }

static void CheckHandlers(void) {
  CHECK(pthread_atfork(NULL, NULL, InChild) == 0 && at_quick_exit(AtQuickExit) == 0);
  if (fork() == 0) quick_exit(1);
  int status;
  CHECK(wait(&status) > 0 && WEXITSTATUS(status) == 42);
}

// The calls go through pointers, since <sys/stat.h> would inline them.
#define CALL(function) (*(__typeof__(&function) volatile[]){function})

static void CheckFiles(void) {
  CHECK(chdir(getenv("TEST_TMPDIR")) == 0);
  CHECK(CALL(mknod)("pipe", S_IFIFO | 0600, 0) == 0 && symlink("pipe", "link") == 0);
  CHECK(CALL(mknodat)(AT_FDCWD, "file", S_IFREG | 0600, 0) == 0);
  const int file = open("file", O_RDONLY);
  struct stat a;
  CHECK(CALL(stat)("link", &a) == 0 && S_ISFIFO(a.st_mode));
  CHECK(CALL(lstat)("link", &a) == 0 && S_ISLNK(a.st_mode));
  CHECK(CALL(fstat)(file, &a) == 0 && S_ISREG(a.st_mode));
  CHECK(CALL(fstatat)(AT_FDCWD, "link", &a, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(a.st_mode));
  struct stat64 b;
  CHECK(CALL(stat64)("link", &b) == 0 && S_ISFIFO(b.st_mode));
  CHECK(CALL(lstat64)("link", &b) == 0 && S_ISLNK(b.st_mode));
  CHECK(CALL(fstat64)(file, &b) == 0 && S_ISREG(b.st_mode));
  CHECK(CALL(fstatat64)(AT_FDCWD, "link", &b, 0) == 0 && S_ISFIFO(b.st_mode));
}

static void CheckBranchTargets(void) {
#ifdef __x86_64__
  const void* const functions[] = {_start, _init, _fini,         __libc_csu_init, atexit,
                                   stat,   mknod, at_quick_exit, pthread_atfork};
  for (size_t i = 0; i < sizeof(functions) / sizeof(functions[0]); ++i) {
    CHECK(memcmp(functions[i], "\xf3\x0f\x1e\xfa", 4) == 0);  // endbr64
  }
#endif
}

int main(int argc, char** argv) {
  CHECK(argc >= 1 && argv == arguments);
  CheckHandlers();
  CheckFiles();
  CheckBranchTargets();
  CHECK(atexit(AtExit) == 0 && ++steps == 2);
  return 1;
}
