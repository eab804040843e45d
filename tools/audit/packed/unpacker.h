// Decompresses untrusted data into memory of its own.

#ifndef MARCHKIT_TOOLS_AUDIT_PACKED_UNPACKER_H_
#define MARCHKIT_TOOLS_AUDIT_PACKED_UNPACKER_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "toolchain/support/elf/cursor.h"
#include "toolchain/support/status.h"

struct ZSTD_DCtx_s;

namespace marchkit::audit {

// Each result is valid until the next call. The error is kDamaged if the data does not give exactly
// `size` bytes, and kTooLarge if that is more than is left of the budget, or of memory.
class Unpacker {
 public:
  // `budget` is the most that all calls together may produce.
  explicit Unpacker(uint64_t budget) : budget_(budget), left_(budget) {}

  // These give the first `size` bytes, and do not read on.
  StatusOr<Bytes> StartOfZstd(Bytes packed, uint64_t size);
  StatusOr<Bytes> StartOfLz4(Bytes packed, uint64_t size);

  // These give all of a stream. Zlib's may have other data after it, and is taken off `packed`.
  StatusOr<Bytes> Deflate(Bytes packed, uint64_t size);
  StatusOr<Bytes> Zlib(Bytes& packed, uint64_t size);

  // Gives memory for the caller to fill.
  StatusOr<char*> Reserve(uint64_t size);

 private:
  const uint64_t budget_;
  uint64_t left_;
  std::shared_ptr<void> buffer_;
  size_t capacity_ = 0;
  std::shared_ptr<ZSTD_DCtx_s> zstd_;
};

// Returns the length of the zstd frame that `packed` starts with, or 0 if it is not whole.
size_t ZstdFrameSize(Bytes packed);

uint32_t Crc32(Bytes bytes);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_PACKED_UNPACKER_H_
