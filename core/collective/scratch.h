// The CPU's scratch memory, which is kept from one call to the next.

#ifndef MARCHKIT_CORE_COLLECTIVE_SCRATCH_H_
#define MARCHKIT_CORE_COLLECTIVE_SCRATCH_H_

#include <cstddef>
#include <cstdlib>
#include <memory>

#include "core/collective/errors.h"

namespace marchkit::collective {

struct Free {
  void operator()(void* memory) const { std::free(memory); }
};

using Memory = std::unique_ptr<std::byte, Free>;

// Returns memory that starts a cache line, or null.
inline Memory Allocate(size_t bytes) {
  constexpr size_t kLine = 64;
  const size_t rounded = (bytes + kLine - 1) / kLine * kLine;
  return Memory(static_cast<std::byte*>(std::aligned_alloc(kLine, rounded)));
}

class Scratch {
 public:
  // Makes it at least this large. It does not keep the contents.
  Status Reserve(size_t bytes) {
    if (bytes <= size_) return 0;
    memory_.reset();
    memory_ = Allocate(bytes);
    size_ = memory_ ? bytes : 0;
    if (memory_) return 0;
    return Fail(MARCHKIT_GROUP_OUT_OF_MEMORY, "cannot allocate %zu bytes of scratch memory", bytes);
  }

  std::byte* get() const { return memory_.get(); }

 private:
  Memory memory_;
  size_t size_ = 0;
};

}  // namespace marchkit::collective

#endif  // MARCHKIT_CORE_COLLECTIVE_SCRATCH_H_
