// PyTorch, in a Python process that waits its turn.

#ifndef MARCHKIT_CORE_BENCHMARKS_TORCH_PEER_H_
#define MARCHKIT_CORE_BENCHMARKS_TORCH_PEER_H_

#include <sys/socket.h>
#include <unistd.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace marchkit::benchmarks {

class TorchPeer {
 public:
  // The process ends with this one, when its input closes.
  explicit TorchPeer(const std::string& prefix) {
    const std::string python = prefix + "/bin/python";
    int ends[2] = {};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 && fork() == 0) {
      dup2(ends[1], STDIN_FILENO);
      dup2(ends[1], STDOUT_FILENO);
      execl(python.c_str(), python.c_str(), "core/benchmarks/torch_peer.py", nullptr);
      _exit(1);
    }
    close(ends[1]);
    socket_ = ends[0];
    // Its start must not disturb another measurement.
    Seconds("f32_sum", 1, 0, 1);
  }

  double Seconds(const std::string& kernel, size_t n, size_t offset, size_t calls) const {
    dprintf(socket_, "%s %zu %zu %zu\n", kernel.c_str(), n, offset, calls);
    double seconds = 0;
    if (recv(socket_, &seconds, sizeof seconds, MSG_WAITALL) != sizeof seconds) {
      std::fputs("PyTorch's process has ended.\n", stderr);
      std::exit(1);
    }
    return seconds;
  }

 private:
  int socket_;
};

}  // namespace marchkit::benchmarks

#endif  // MARCHKIT_CORE_BENCHMARKS_TORCH_PEER_H_
