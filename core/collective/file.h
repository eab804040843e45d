// A file descriptor that closes itself.

#ifndef MARCHKIT_CORE_COLLECTIVE_FILE_H_
#define MARCHKIT_CORE_COLLECTIVE_FILE_H_

#include <unistd.h>

#include <utility>

namespace marchkit::collective {

class File {
 public:
  explicit File(int descriptor = -1) : descriptor_(descriptor) {}
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~File() {
    if (is_open()) close(descriptor_);
  }

  bool is_open() const { return descriptor_ >= 0; }
  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

}  // namespace marchkit::collective

#endif  // MARCHKIT_CORE_COLLECTIVE_FILE_H_
