#include "core/collective/meeting.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

#include "core/collective/errors.h"
#include "core/return_if_error.h"

namespace marchkit::collective {
namespace {

using Clock = std::chrono::steady_clock;

struct Hello {
  uint32_t protocol;
  uint32_t rank;
  uint32_t ranks;
};

// The file comes with it, unless it is an error.
struct Answer {
  Status status;
  char message[256];
};

// A message of one Answer, with room for a file.
struct Envelope : msghdr {
  explicit Envelope(Answer& answer) : msghdr{}, contents{&answer, sizeof(answer)} {
    msg_iov = &contents;
    msg_iovlen = 1;
    msg_control = control;
    msg_controllen = sizeof(control);
  }

  iovec contents;
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
};

bool IsOfThisUser(const File& socket) {
  ucred peer = {};
  socklen_t size = sizeof(peer);
  return getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == geteuid();
}

class Meeting {
 public:
  Meeting(std::string_view name, size_t ranks, Seconds timeout)
      : name_(name), ranks_(ranks), timeout_(timeout) {
    // An abstract address starts with a zero byte.
    const std::string path = "marchkit/" + std::to_string(geteuid()) + "/" + name_;
    path.copy(address_.sun_path + 1, sizeof(address_.sun_path) - 1);
  }

  Status Host(size_t size, File& file) const {
    std::vector<File> guests;
    Answer answer = {Receive(guests), {}};
    if (answer.status == 0) answer.status = MakeMemoryFile(size, file);
    if (answer.status != 0)
      std::snprintf(answer.message, sizeof(answer.message), "%s", LastError());
    Envelope envelope(answer);
    const int descriptor = file.get();
    *CMSG_FIRSTHDR(&envelope) = {CMSG_LEN(sizeof(descriptor)), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(CMSG_FIRSTHDR(&envelope)), &descriptor, sizeof(descriptor));
    if (answer.status != 0) envelope.msg_controllen = 0;
    for (const File& guest : guests) {
      if (sendmsg(guest.get(), &envelope, MSG_NOSIGNAL) < 0 && answer.status == 0) {
        return FailedCall("handing the shared memory to another rank");
      }
    }
    return answer.status;
  }

  Status Visit(size_t rank, File& file) const {
    File socket;
    MARCHKIT_RETURN_IF_ERROR(Connect(socket));
    const Hello hello = {kProtocol, static_cast<uint32_t>(rank), static_cast<uint32_t>(ranks_)};
    if (send(socket.get(), &hello, sizeof(hello), MSG_NOSIGNAL) < 0) return HostHasGone();
    if (!AwaitInput(socket)) return TimedOut("not all the ranks have");
    Answer answer = {};
    Envelope envelope(answer);
    if (recvmsg(socket.get(), &envelope, MSG_CMSG_CLOEXEC) != sizeof(answer)) return HostHasGone();
    if (answer.status != 0) return Fail(answer.status, "%s", answer.message);
    if (CMSG_FIRSTHDR(&envelope) == nullptr) {
      return Fail(MARCHKIT_GROUP_FAILED, "cannot open the shared memory: raise `ulimit -n`");
    }
    int descriptor = -1;
    std::memcpy(&descriptor, CMSG_DATA(CMSG_FIRSTHDR(&envelope)), sizeof(descriptor));
    file = File(descriptor);
    return 0;
  }

 private:
  const sockaddr* address() const { return reinterpret_cast<const sockaddr*>(&address_); }
  Seconds time_left() const { return timeout_ - (Clock::now() - start_); }

  static Status Open(File& socket) {
    socket = File(::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    return socket.is_open() ? 0 : FailedCall("socket");
  }

  bool AwaitInput(const File& socket) const {
    while (time_left().count() > 0) {
      pollfd request = {socket.get(), POLLIN, 0};
      const auto milliseconds = static_cast<int>(std::min(time_left().count(), 1.0) * 1000) + 1;
      if (poll(&request, 1, milliseconds) > 0) return true;
    }
    return false;
  }

  Status TimedOut(const std::string& who) const {
    return Fail(MARCHKIT_GROUP_TIMED_OUT,
                "%s joined the group \"%s\" within %g s: start every rank with that name, on one "
                "machine and as one user",
                who.c_str(), name_.c_str(), timeout_.count());
  }

  Status HostHasGone() const {
    return Fail(MARCHKIT_GROUP_FAILED, "rank 0 has left the group \"%s\" while it was forming",
                name_.c_str());
  }

  Status Clash(const std::string& what) const {
    return Fail(MARCHKIT_GROUP_MISMATCH,
                "%s in the group \"%s\": check the ranks' arguments, and give each job a name of "
                "its own",
                what.c_str(), name_.c_str());
  }

  Status Connect(File& socket) const {
    MARCHKIT_RETURN_IF_ERROR(Open(socket));
    while (connect(socket.get(), address(), sizeof(address_)) != 0) {
      if (errno != ECONNREFUSED && errno != EAGAIN) return FailedCall("connect");
      if (time_left().count() <= 0) return TimedOut("rank 0 has not");
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
    return IsOfThisUser(socket) ? 0 : Clash("another user's process is rank 0");
  }

  // It stops listening before any guest has its answer, so a guest may use the name again at once.
  Status Receive(std::vector<File>& guests) const {
    File listener;
    MARCHKIT_RETURN_IF_ERROR(Open(listener));
    if (bind(listener.get(), address(), sizeof(address_)) != 0) {
      return errno == EADDRINUSE ? Clash("two processes are rank 0") : FailedCall("bind");
    }
    if (listen(listener.get(), SOMAXCONN) != 0) return FailedCall("listen");
    std::vector<bool> missing(ranks_, true);
    missing[0] = false;
    while (guests.size() + 1 < ranks_) {
      if (!AwaitInput(listener)) {
        const auto first = std::find(missing.begin(), missing.end(), true) - missing.begin();
        return TimedOut("rank " + std::to_string(first) + " has not");
      }
      File guest(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
      if (!guest.is_open()) return FailedCall("accept");
      Hello hello = {};
      if (!IsOfThisUser(guest) || !AwaitInput(guest) ||
          recv(guest.get(), &hello, sizeof(hello), 0) <= 0) {
        continue;
      }
      guests.push_back(std::move(guest));
      if (hello.protocol != kProtocol)
        return Clash("the ranks have different versions of marchkit");
      if (hello.ranks != ranks_) return Clash("the ranks disagree on their number");
      if (!missing.at(hello.rank))
        return Clash("two processes are rank " + std::to_string(hello.rank));
      missing[hello.rank] = false;
    }
    return 0;
  }

  const std::string name_;
  const size_t ranks_;
  const Seconds timeout_;
  const Clock::time_point start_ = Clock::now();
  sockaddr_un address_ = {AF_UNIX, {}};
};

}  // namespace

Status MakeMemoryFile(size_t size, File& file) {
  constexpr unsigned kCloseOnExec = 1;  // glibc 2.17 has neither MFD_CLOEXEC nor the function.
  file = File(static_cast<int>(syscall(SYS_memfd_create, "marchkit", kCloseOnExec)));
  if (!file.is_open()) return FailedCall("memfd_create, which needs Linux 3.17,");
  if (fchmod(file.get(), S_IRUSR | S_IWUSR) != 0) return FailedCall("fchmod");
  return ftruncate(file.get(), static_cast<off_t>(size)) == 0 ? 0 : FailedCall("ftruncate");
}

Status Meet(std::string_view name, size_t rank, size_t ranks, size_t size, Seconds timeout,
            File& file) {
  const Meeting meeting(name, ranks, timeout);
  return rank == 0 ? meeting.Host(size, file) : meeting.Visit(rank, file);
}

}  // namespace marchkit::collective
