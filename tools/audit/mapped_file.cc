#include "tools/audit/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "absl/status/status.h"

namespace marchkit::audit {

absl::StatusOr<MappedFile> MapFile(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) {
    if (errno == ELOOP) return absl::NotFoundError("a cycle of symbolic links");
    return absl::Status(absl::ErrnoToStatusCode(errno), std::strerror(errno));
  }
  if (!S_ISREG(status.st_mode)) {
    return absl::NotFoundError(S_ISFIFO(status.st_mode)
                                   ? "a FIFO, not a regular file. Save its content to a file"
                                   : "not a regular file");
  }
  const auto size = static_cast<size_t>(status.st_size);
  if (size == 0) return MappedFile();

  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return absl::PermissionDeniedError(std::strerror(errno));
  void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  const int error = errno;
  close(descriptor);
  if (data == MAP_FAILED) return absl::UnavailableError(std::strerror(error));
  return MappedFile{Bytes(static_cast<const char*>(data), size),
                    std::shared_ptr<void>(data, [size](void* start) { munmap(start, size); })};
}

}  // namespace marchkit::audit
