// How much a zip or tar archive may hold. Real wheels stay far below each figure.

#ifndef MARCHKIT_TOOLS_AUDIT_PACKED_LIMITS_H_
#define MARCHKIT_TOOLS_AUDIT_PACKED_LIMITS_H_

#include <cstdint>
#include <string_view>

#include "toolchain/support/status.h"
#include "toolchain/support/text.h"

namespace marchkit::audit {

inline constexpr uint64_t kMostEntries = 1'000'000;
inline constexpr uint64_t kLargestPackage = uint64_t{32} << 30;

inline Status TooLarge(std::string_view limit) {
  return Status(Fault::kTooLarge,
                Cat("an archive with more than ", limit, ". Unpack it, and audit the folder"));
}

// Adds up what an archive's entries claim, before any of them is unpacked.
class Tally {
 public:
  Status Add(uint64_t name_size, uint64_t size) {
    names_ += name_size;
    bytes_ += size;
    if (++entries_ > kMostEntries) return TooLarge("1,000,000 files");
    if (name_size > 8192 || names_ > 256 << 20)
      return TooLarge("8 KB in a name, or 256 MB in all names");
    if (size > uint64_t{8} << 30) return TooLarge("8 GiB in one file");
    return bytes_ > kLargestPackage ? TooLarge("32 GiB in it") : Status();
  }

 private:
  uint64_t entries_ = 0, names_ = 0, bytes_ = 0;
};

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_PACKED_LIMITS_H_
