#include "tools/audit/elf/archive.h"

#include <cstdint>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace marchkit::audit {
namespace {

constexpr std::string_view kMagic = "!<arch>\n";
constexpr std::string_view kThinMagic = "!<thin>\n";
constexpr size_t kLongestPath = 4096;

// Resolves a name that did not fit in the header. Returns whether it made sense.
bool ResolveName(Bytes long_names, Member& member) {
  uint64_t number = 0;
  if (absl::ConsumePrefix(&member.name, "#1/")) {
    if (!absl::SimpleAtoi(member.name, &number) || number > member.bytes.size()) return false;
    member.name = StringAt(member.bytes.substr(0, number), 0);
    member.bytes.remove_prefix(number);
  } else if (absl::ConsumePrefix(&member.name, "/")) {
    if (!absl::SimpleAtoi(member.name, &number) || number >= long_names.size()) return false;
    member.name = long_names.substr(number, kLongestPath);
    member.name = member.name.substr(0, member.name.find('\n'));
  }
  absl::ConsumeSuffix(&member.name, "/");
  return true;
}

}  // namespace

bool IsArchive(Bytes bytes) { return bytes.starts_with(kMagic) || IsThinArchive(bytes); }

bool IsThinArchive(Bytes bytes) { return bytes.starts_with(kThinMagic); }

absl::StatusOr<std::vector<Member>> ParseArchive(Bytes bytes) {
  std::vector<Member> members;
  Bytes long_names;
  for (Cursor in(bytes, kMagic.size()); in.more(); in.Align(2)) {
    const uint64_t start = in.offset();
    Member member = {.name = absl::StripTrailingAsciiWhitespace(in.Take(16)), .bytes = {}};
    in.Take(32);  // The time, owner and mode.
    uint64_t size = 0;
    const bool has_header = absl::SimpleAtoi(in.Take(10), &size) && in.Take(2) == "`\n";
    const bool is_table = member.name == "/" || member.name == "//" || member.name == "/SYM64/";
    if (is_table || !IsThinArchive(bytes)) member.bytes = in.Take(size);
    if (!has_header || !in.ok() || (!is_table && !ResolveName(long_names, member))) {
      return absl::DataLossError(absl::StrCat("truncated or damaged archive: its member at byte ",
                                              start, " cannot be read. Copy or build it again"));
    }
    if (member.name == "//") long_names = member.bytes;
    if (!is_table && !member.name.starts_with("__.SYMDEF")) members.push_back(member);
  }
  return members;
}

}  // namespace marchkit::audit
