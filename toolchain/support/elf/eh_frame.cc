// The format is in the Linux Standard Base Core specification, "Exception Frames".

#include "toolchain/support/elf/eh_frame.h"

#include <map>
#include <optional>

namespace marchkit {
namespace {

constexpr uint32_t kEhFrameSegment = 0x6474e550;
constexpr uint8_t kFormatBits = 0x0f;
constexpr uint8_t kSignedBit = 0x08;
constexpr uint8_t kBaseBits = 0x70;
constexpr uint8_t kPcRelative = 0x10;
constexpr uint8_t kOmitted = 0xff;

// Reads a value in a DW_EH_PE encoding. `base` is the address of the cursor's bytes.
std::optional<uint64_t> ReadEncoded(Cursor& in, uint8_t encoding, uint64_t base) {
  const uint64_t here = base + in.offset();
  const bool is_signed = (encoding & kSignedBit) != 0;
  const unsigned format = encoding & kFormatBits & ~kSignedBit;
  if (format > 4 || (encoding & kBaseBits) > kPcRelative) return std::nullopt;
  constexpr size_t kSizes[] = {8, 0, 2, 4, 8};
  const uint64_t value = format == 1 ? in.Leb128(is_signed)
                         : is_signed ? in.Signed(kSizes[format])
                                     : in.Unsigned(kSizes[format]);
  if (!in.ok()) return std::nullopt;
  return (encoding & kBaseBits) == kPcRelative ? here + value : value;
}

// What holds for all the entries that refer to a common one.
struct CommonEntry {
  uint8_t encoding = 0;  // Of their addresses.
  uint8_t handlers_encoding = kOmitted;
};

std::optional<CommonEntry> ParseCommonEntry(Cursor in) {
  const uint8_t version = in.U8();
  const std::string_view augmentation = in.String();
  CommonEntry common;
  if (augmentation.empty()) return common;
  if (augmentation[0] != 'z') return std::nullopt;
  in.Leb128();                           // The code alignment.
  in.Leb128();                           // The data alignment.
  version == 1 ? in.U8() : in.Leb128();  // The return address's register.
  in.Leb128();                           // The size of the data that follows.
  for (const char letter : augmentation.substr(1)) {
    if (letter == 'R') common.encoding = in.U8();
    if (letter == 'L') common.handlers_encoding = in.U8();
    if (letter == 'P') ReadEncoded(in, in.U8() & kFormatBits, 0);
  }
  return common;
}

}  // namespace

std::vector<Extent> ParseEhFrame(Bytes eh_frame, uint64_t address) {
  std::vector<Extent> extents;
  std::map<uint64_t, CommonEntry> commons;
  for (Cursor records(eh_frame); records.more();) {
    const uint64_t start = records.offset();
    uint64_t length = records.U32();
    if (length == 0) break;
    if (length == 0xffffffff) length = records.Unsigned(8);
    const uint64_t body = records.offset();
    Cursor in(records.Take(length));
    const uint32_t back = in.U32();
    if (back == 0) {
      if (const std::optional<CommonEntry> common = ParseCommonEntry(in)) commons[start] = *common;
    } else if (const auto common = commons.find(body - back); common != commons.end()) {
      const std::optional<uint64_t> begin =
          ReadEncoded(in, common->second.encoding, address + body);
      const std::optional<uint64_t> size =
          ReadEncoded(in, common->second.encoding & kFormatBits, 0);
      in.Leb128();  // The size of the data that follows.
      const uint8_t encoding = common->second.handlers_encoding;
      // A zero stands for none, whatever it is relative to.
      Cursor ahead = in;
      const bool has_handlers =
          encoding != kOmitted && ReadEncoded(ahead, encoding & kFormatBits, 0).value_or(0) != 0;
      const uint64_t handlers =
          has_handlers ? ReadEncoded(in, encoding, address + body).value_or(0) : 0;
      if (begin && size) extents.push_back({*begin, *size, handlers});
    }
  }
  return extents;
}

std::vector<CallSite> ParseCallSites(Bytes table, uint64_t function, uint64_t most) {
  Cursor head(table);
  if (head.U8() != kOmitted) return {};      // The handlers are counted from some other place.
  if (head.U8() != kOmitted) head.Leb128();  // Where the types are.
  const uint8_t encoding = head.U8() & kFormatBits;
  std::vector<CallSite> sites;
  for (Cursor in(head.Take(head.Leb128())); in.more() && most-- > 0; in.Leb128()) {
    const uint64_t begin = function + ReadEncoded(in, encoding, 0).value_or(0);
    const uint64_t size = ReadEncoded(in, encoding, 0).value_or(0);
    if (const uint64_t handler = ReadEncoded(in, encoding, 0).value_or(0))
      sites.push_back({begin, begin + size, function + handler});
  }
  return sites;
}

std::vector<Extent> UnwindExtents(const ElfFile& file) {
  if (const Section* section = file.FindSection(".eh_frame")) {
    return ParseEhFrame(section->bytes, section->address);
  }
  const Segment* header = file.FindSegment(kEhFrameSegment);
  if (header == nullptr) return {};
  Cursor in(header->bytes, 1);
  const uint8_t encoding = in.U8();
  in.Take(2);
  const std::optional<uint64_t> address = ReadEncoded(in, encoding, header->address);
  return address ? ParseEhFrame(file.At(*address), *address) : std::vector<Extent>();
}

}  // namespace marchkit
