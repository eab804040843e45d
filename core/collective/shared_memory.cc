#include "core/collective/shared_memory.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <ctime>
#include <utility>

#include "core/collective/errors.h"
#include "core/collective/meeting.h"
#include "core/return_if_error.h"

namespace marchkit::collective {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// Some CPUs fetch cache lines in pairs.
constexpr size_t kApart = 128;
constexpr size_t kPage = 4096;

// A cell is small enough that what one step touches stays in the second-level cache.
constexpr size_t kLargestCell = 64 << 10;
constexpr size_t kLargestOutbox = 1 << 20;

// A rank that waits first polls, then also offers its core to other threads, and then sleeps.
// Waking a thread can take 100 microseconds, and ranks that slept sooner would keep waking each
// other. Ranks that have to share cores do not poll, and sleep early.
constexpr Seconds kPolling = 5us;
constexpr Seconds kYielding = 500us;
constexpr Seconds kYieldingInACrowd = 30us;

// How often a sleeper looks whether the rank that it waits for has ended, or makes progress.
constexpr Seconds kNap = 20ms;
constexpr Seconds kNapBetweenProgress = 200us;

constexpr uint64_t kHasLeft = UINT64_MAX;

// Process numbers repeat between namespaces.
uint64_t ThisProcess() {
  struct stat space = {};
  stat("/proc/self/ns/pid", &space);
  return static_cast<uint64_t>(space.st_ino) << 32 | static_cast<uint32_t>(getpid());
}

// A rank locks its own byte of the file. The kernel drops such a lock when the process ends, and
// does not pass it on to a child that was forked, such as a data loader.
struct flock LockOf(size_t seat) {
  return {.l_type = F_WRLCK,
          .l_whence = SEEK_SET,
          .l_start = static_cast<off_t>(seat),
          .l_len = 1,
          .l_pid = 0};
}

}  // namespace

// The segment holds this, the seats and the outboxes. All start as zeros.
struct alignas(kApart) SharedMemory::Header {
  // One more than the first rank to give up.
  std::atomic<uint32_t> quitter;
};

struct SharedMemory::Seat {
  struct alignas(kApart) Notice {
    std::atomic<uint32_t> step;
    Proposal proposal;
  };

  Notice notices[2];
  // How many ranks sleep until this one publishes.
  alignas(kApart) std::atomic<uint32_t> sleepers;
  // Zero until the rank has its lock.
  std::atomic<uint64_t> process;
  cpu_set_t cores;
};

SharedMemory::SharedMemory(size_t seat, std::vector<size_t> ranks)
    : seat_(seat),
      ranks_(std::move(ranks)),
      cell_size_(std::min(kLargestCell, kLargestOutbox / seats() / kApart * kApart)) {}

Status SharedMemory::Open(std::string_view name, size_t seat, std::vector<size_t> ranks,
                          Seconds timeout, std::unique_ptr<SharedMemory>& memory) {
  std::unique_ptr<SharedMemory> made(new SharedMemory(seat, std::move(ranks)));
  MARCHKIT_RETURN_IF_ERROR(Meet(name, seat, made->seats(), made->size(), timeout, made->file_));
  MARCHKIT_RETURN_IF_ERROR(made->TakeSeat(timeout));
  memory = std::move(made);
  return 0;
}

Status SharedMemory::TakeSeat(Seconds timeout) {
  void* base = mmap(nullptr, size(), PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0);
  if (base == MAP_FAILED) return FailedCall("mmap");
  base_ = static_cast<std::byte*>(base);
  outboxes_ = base_ + outboxes_offset();
  if (const struct flock lock = LockOf(seat_); fcntl(file_.get(), F_SETLK, &lock) != 0) {
    GiveUp();
    return FailedCall("fcntl");
  }
  At(seat_).process = ThisProcess();
  sched_getaffinity(0, sizeof(cpu_set_t), &At(seat_).cores);
  Publish();
  MARCHKIT_RETURN_IF_ERROR(Await(timeout, nullptr));
  cpu_set_t cores = {};
  for (size_t seat = 0; seat < seats(); ++seat) CPU_OR(&cores, &cores, &At(seat).cores);
  is_crowded_ = std::cmp_less(CPU_COUNT(&cores), seats());
  return 0;
}

SharedMemory::~SharedMemory() {
  if (base_ == nullptr) return;
  // A child that was forked frees only its own copy of this object.
  if (At(seat_).process == ThisProcess()) At(seat_).process = kHasLeft;
  munmap(base_, size());
}

size_t SharedMemory::outboxes_offset() const {
  return (sizeof(Header) + seats() * sizeof(Seat) + kPage - 1) / kPage * kPage;
}

SharedMemory::Header& SharedMemory::header() const { return *reinterpret_cast<Header*>(base_); }

SharedMemory::Seat& SharedMemory::At(size_t seat) const {
  return reinterpret_cast<Seat*>(base_ + sizeof(Header))[seat];
}

void SharedMemory::SetNextProposal(const Proposal& proposal) {
  At(seat_).notices[(step_ + 1) % 2].proposal = proposal;
}

const Proposal& SharedMemory::ProposalOf(size_t seat) const {
  return At(seat).notices[step_ % 2].proposal;
}

void SharedMemory::Publish() {
  ++step_;
  std::atomic<uint32_t>& step = At(seat_).notices[step_ % 2].step;
  // Both are sequentially consistent: either this sees a sleeper, or the sleeper sees the step.
  step = step_;
  if (At(seat_).sleepers != 0) syscall(SYS_futex, &step, FUTEX_WAKE, INT_MAX, nullptr, nullptr, 0);
}

bool SharedMemory::HasPublished(size_t seat) const {
  return At(seat).notices[step_ % 2].step.load(std::memory_order_acquire) == step_;
}

bool SharedMemory::HasEnded(size_t seat) const {
  const uint64_t process = At(seat).process;
  if (process == kHasLeft) return true;
  // A process does not see its own locks.
  if (process == 0 || process == At(seat_).process) return false;
  struct flock lock = LockOf(seat);
  return fcntl(file_.get(), F_GETLK, &lock) == 0 && lock.l_type == F_UNLCK;
}

void SharedMemory::GiveUp() {
  uint32_t nobody = 0;
  header().quitter.compare_exchange_strong(nobody, static_cast<uint32_t>(ranks_[seat_] + 1));
}

Status SharedMemory::CheckNoneHasGivenUp() const {
  const uint32_t quitter = header().quitter;
  if (quitter == 0) return 0;
  return Fail(MARCHKIT_GROUP_FAILED, "rank %u has given up; its own message has the cause",
              quitter - 1);
}

Status SharedMemory::Await(Seconds timeout, Network* network) {
  MARCHKIT_RETURN_IF_ERROR(CheckNoneHasGivenUp());
  const Clock::time_point start = Clock::now();
  const Seconds polling = is_crowded_ ? Seconds(0) : kPolling;
  const Seconds yielding = is_crowded_ ? kYieldingInACrowd : kYielding;
  for (size_t seat = 0; seat < seats(); ++seat) {
    while (!HasPublished(seat)) {
      const Seconds waited = Clock::now() - start;
      if (waited < polling) continue;
      const bool needs_calls = network != nullptr && network->MakeProgress();
      if (waited < yielding) {
        sched_yield();
        continue;
      }
      MARCHKIT_RETURN_IF_ERROR(CheckOn(seat, waited, timeout));
      Sleep(seat, needs_calls ? kNapBetweenProgress : kNap);
    }
  }
  return 0;
}

Status SharedMemory::CheckOn(size_t seat, Seconds waited, Seconds timeout) const {
  // A rank may publish its last step and end, so that is looked at afterwards.
  if (HasEnded(seat) && !HasPublished(seat) && header().quitter == 0) {
    return Fail(MARCHKIT_GROUP_FAILED, "rank %zu has ended, or has left the group", ranks_[seat]);
  }
  MARCHKIT_RETURN_IF_ERROR(CheckNoneHasGivenUp());
  if (waited <= timeout) return 0;
  return Fail(MARCHKIT_GROUP_TIMED_OUT,
              "timed out after waiting %g s for rank %zu: every rank has to make the same calls",
              timeout.count(), ranks_[seat]);
}

void SharedMemory::Sleep(size_t seat, Seconds longest) {
  const timespec time = {0, std::chrono::duration_cast<std::chrono::nanoseconds>(longest).count()};
  std::atomic<uint32_t>& step = At(seat).notices[step_ % 2].step;
  ++At(seat).sleepers;
  if (const uint32_t seen = step; seen != step_) {
    syscall(SYS_futex, &step, FUTEX_WAIT, seen, &time, nullptr, 0);
  }
  --At(seat).sleepers;
}

}  // namespace marchkit::collective
