// Memory that shows any access outside a buffer.

#ifndef MARCHKIT_TESTS_CORE_FENCED_BUFFER_H_
#define MARCHKIT_TESTS_CORE_FENCED_BUFFER_H_

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace marchkit::test {

// One page between two that fault.
class FencedBuffer {
 public:
  FencedBuffer()
      : page_(static_cast<std::byte*>(
                  mmap(nullptr, 3 * kPage, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) +
              kPage) {
    mprotect(page_, kPage, PROT_READ | PROT_WRITE);
  }
  FencedBuffer(const FencedBuffer&) = delete;
  FencedBuffer& operator=(const FencedBuffer&) = delete;
  ~FencedBuffer() { munmap(page_ - kPage, 3 * kPage); }

  static constexpr size_t kAtEnd = -1;

  static bool IsThorough() { return std::getenv("EVERY_ALIGNMENT") != nullptr; }

  // The places to try a length at. Every alignment would take minutes under
  // emulation, so there each length gets another one.
  static std::vector<size_t> Offsets(size_t n) {
    std::vector<size_t> offsets = {0, kAtEnd};
    for (size_t offset = 1; offset < 64; ++offset) {
      if (offset == 1 + n % 63 || IsThorough()) offsets.push_back(offset);
    }
    return offsets;
  }

  // Returns a buffer that starts `offset` bytes into the page, or ends with it.
  std::byte* Place(size_t bytes, size_t offset) {
    std::memset(page_, kFiller, kPage);
    begin_ = page_ + (offset == kAtEnd ? kPage - bytes : offset);
    end_ = begin_ + bytes;
    return begin_;
  }

  bool SurroundingsAreIntact() const {
    const auto is_filler = [](std::byte byte) { return byte == std::byte{kFiller}; };
    return std::all_of(std::max(page_, begin_ - 64), begin_, is_filler) &&
           std::all_of(end_, std::min(page_ + kPage, end_ + 256), is_filler);
  }

 private:
  static constexpr size_t kPage = 4096;
  static constexpr int kFiller = 0xa5;

  std::byte* page_;
  std::byte* begin_ = nullptr;
  std::byte* end_ = nullptr;
};

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_CORE_FENCED_BUFFER_H_
