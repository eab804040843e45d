// A group over a network, where the system refuses shared memory.

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <iterator>
#include <string>

#include "gtest/gtest.h"
#include "tests/core/collective/connect.h"
#include "tests/core/collective/processes.h"

namespace marchkit::test {
namespace {

// Makes this process's kernel look older than 3.17.
void HideMemoryFiles() {
  sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_memfd_create, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  const sock_fprog program = {std::size(filter), filter};
  EXPECT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
  EXPECT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}

// Rank 0 would share, and so is left alone. Connect expects as much of the mixed layout.
TEST(Fallback, ARankThatCannotShareSaysSoAndUsesTheNetwork) {
  const std::string name = UniqueName();
  setenv("LAYOUT", "mixed", 1);
  OnEachRank(2, [&](int rank) {
    HideMemoryFiles();
    testing::internal::CaptureStderr();
    marchkit_group* group = Connect(name, rank, 2, 100);
    const std::string message = testing::internal::GetCapturedStderr();
    // Rank 1 has MARCHKIT_SHARED_MEMORY off.
    EXPECT_EQ(message.find("needs Linux 3.17") != message.npos, rank == 0) << message;
    float value = 2;
    EXPECT_EQ(marchkit_group_allreduce(MARCHKIT_GROUP_SUM, MARCHKIT_F32, &value, &value, 1, group),
              0);
    EXPECT_EQ(value, 4);
  });
}

}  // namespace
}  // namespace marchkit::test
