#include "tools/audit/gpu/bundle.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "tools/audit/gpu/payload.h"

namespace marchkit::audit {
namespace {

constexpr uint16_t kNewestCompressedVersion = 3;
constexpr uint16_t kZlib = 0;
constexpr uint16_t kZstdMethod = 1;

// A bundle can unpack to gigabytes. This much holds its table, and the head of its first image.
constexpr uint64_t kReach = 64 << 10;

// `start` is all or the beginning of a bundle of at most `size` bytes, which gets the true size.
StatusOr<Module> ReadTable(Bytes start, uint64_t& size, Reading& reading) {
  Module module;
  module.vendor = Vendor::kAmd;
  Cursor in(start);
  if (in.Take(kBundleMagic.size()) != kBundleMagic) return Unreadable("header");
  uint64_t end = 0;
  Bytes first;
  for (uint64_t count = in.Word(); count > 0; --count) {
    const uint64_t offset = in.Word(), length = in.Word();
    const std::string_view id = in.Take(in.Word());
    if (!in.ok() || offset > size || length > size - offset) return Unreadable("list of images");
    if (Status status = reading.Count(); !status.ok()) return status;
    end = std::max(end, offset + length);
    if (id.starts_with("host-") || length == 0) continue;
    Bytes head = start.substr(std::min<uint64_t>(offset, start.size()), std::min(length, kReach));
    // One command made all the images, so the first shows what those beyond reach are like.
    if (first.empty()) first = head;
    if (head.size() < std::min<uint64_t>(length, 64)) head = first;
    module.images.push_back(ImageOfCodeObject(id, head));
  }
  if (!in.ok()) return Unreadable("header");
  size = std::max(end, in.offset());
  if (reading.WantsKernelOf(module)) module.kernels = KernelsOfCodeObject(first);
  return module;
}

StatusOr<Module> ReadCompressed(Bytes& bytes, Reading& reading) {
  Cursor in(bytes, kCompressedBundleMagic.size());
  const uint16_t version = in.U16(), method = in.U16();
  if (in.ok() && (version == 0 || version > kNewestCompressedVersion || method > kZstdMethod)) {
    bytes = {};  // Nothing says where the next one starts.
    return UncheckedModule(Vendor::kAmd);
  }
  // Version 1 does not give its own length, and version 3 has wider numbers.
  const size_t width = version < 3 ? 4 : 8;
  const uint64_t length = version == 1 ? bytes.size() : in.Unsigned(width);
  uint64_t size = in.Unsigned(width);
  in.Word();  // The hash.
  if (!in.ok() || length < in.offset() || length > bytes.size()) return Unreadable("header");

  const Bytes packed = bytes.substr(in.offset(), length - in.offset());
  Bytes rest = packed;
  const StatusOr<Bytes> start = method == kZlib
                                    ? reading.unpacker.Zlib(rest, size)
                                    : reading.unpacker.StartOfZstd(packed, std::min(size, kReach));
  if (!start.ok()) return start.status();
  const size_t used = method == kZlib ? packed.size() - rest.size() : ZstdFrameSize(packed);
  if (used == 0) return Unreadable("compressed data");
  bytes.remove_prefix(version == 1 ? in.offset() + used : length);
  return ReadTable(*start, size, reading);
}

}  // namespace

StatusOr<Module> ReadBundle(Bytes& bytes, Reading& reading) {
  if (Status status = reading.Count(); !status.ok()) return status;
  if (bytes.starts_with(kCompressedBundleMagic)) return ReadCompressed(bytes, reading);
  uint64_t size = bytes.size();
  StatusOr<Module> module = ReadTable(bytes, size, reading);
  if (module.ok()) bytes.remove_prefix(size);
  return module;
}

}  // namespace marchkit::audit
