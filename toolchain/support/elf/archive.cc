#include "toolchain/support/elf/archive.h"

#include <cstdint>
#include <optional>

#include "toolchain/support/status.h"
#include "toolchain/support/text.h"

namespace marchkit {
namespace {

constexpr std::string_view kMagic = "!<arch>\n";
constexpr std::string_view kThinMagic = "!<thin>\n";
constexpr size_t kLongestPath = 4096;

// Resolves a name that did not fit in the header. Returns whether it made sense.
bool ResolveName(Bytes long_names, Member& member) {
  if (ConsumePrefix(member.name, "#1/")) {
    const std::optional<uint64_t> length = ParseUnsigned(member.name);
    if (!length || *length > member.bytes.size()) return false;
    member.name = StringAt(member.bytes.substr(0, *length), 0);
    member.bytes.remove_prefix(*length);
  } else if (ConsumePrefix(member.name, "/")) {
    const std::vector<std::string_view> numbers = Pieces(member.name, ":/");
    const std::optional<uint64_t> offset = ParseUnsigned(numbers[0]);
    if (numbers.size() > 1) member.inner_offset = ParseUnsigned(numbers[1]).value_or(0);
    if (!offset || *offset >= long_names.size()) return false;
    member.name = long_names.substr(*offset, kLongestPath);
    member.name = member.name.substr(0, member.name.find('\n'));
  }
  ConsumeSuffix(member.name, "/");
  return true;
}

}  // namespace

bool IsArchive(Bytes bytes) { return bytes.starts_with(kMagic) || IsThinArchive(bytes); }

bool IsThinArchive(Bytes bytes) { return bytes.starts_with(kThinMagic); }

StatusOr<std::vector<Member>> ParseArchive(Bytes bytes) {
  std::vector<Member> members;
  Bytes long_names;
  for (Cursor in(bytes, kMagic.size()); in.more(); in.Align(2)) {
    const uint64_t start = in.offset();
    Member member = {.name = Trim(in.Take(16)), .bytes = {}, .offset = start};
    in.Take(32);  // The time, owner and mode.
    const std::optional<uint64_t> size = ParseUnsigned(in.Take(10));
    const bool has_header = size && in.Take(2) == "`\n";
    const bool is_table = member.name == "/" || member.name == "//" || member.name == "/SYM64/";
    if (is_table || !IsThinArchive(bytes)) member.bytes = in.Take(size.value_or(0));
    if (!has_header || !in.ok() || (!is_table && !ResolveName(long_names, member))) {
      return Status(Fault::kDamaged, Cat("truncated or damaged archive: its member at byte ", start,
                                         " cannot be read. Copy or build it again"));
    }
    if (member.name == "//") long_names = member.bytes;
    if (!is_table && !member.name.starts_with("__.SYMDEF")) members.push_back(member);
  }
  return members;
}

}  // namespace marchkit
