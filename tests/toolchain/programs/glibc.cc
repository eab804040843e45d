// Uses the newest of what its glibc offers.

#include <fcntl.h>
#include <gnu/libc-version.h>
#include <sys/stat.h>

#include <cstdio>
#include <ctime>
#include <thread>

int main() {
  timespec now = {};
  std::thread([&] { clock_gettime(CLOCK_REALTIME, &now); }).join();
#if __GLIBC_PREREQ(2, 28)
  struct statx status = {};
  statx(AT_FDCWD, ".", 0, STATX_MODE, &status);
#endif
  std::printf("built for %d.%d, running on %s\n", __GLIBC__, __GLIBC_MINOR__,
              gnu_get_libc_version());
}
