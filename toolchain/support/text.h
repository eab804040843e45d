// Building, splitting and searching text. Letter case and white space are those of ASCII.

#ifndef MARCHKIT_TOOLCHAIN_SUPPORT_TEXT_H_
#define MARCHKIT_TOOLCHAIN_SUPPORT_TEXT_H_

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace marchkit {
namespace text_internal {

void Append(std::string& text, std::string_view piece);
void Append(std::string& text, std::integral auto number) { text += std::to_string(number); }
void Append(std::string& text, char) = delete;  // It would come out as a number.

}  // namespace text_internal

// Joins strings and integers: Cat("module ", 2) is "module 2".
std::string Cat(const auto&... pieces) {
  std::string text;
  (text_internal::Append(text, pieces), ...);
  return text;
}

// Joins a range of strings or of integers, with a separator between them.
std::string Join(const auto& pieces, std::string_view separator) {
  std::string text;
  std::string_view before;
  for (const auto& piece : pieces) {
    text += before;
    text_internal::Append(text, piece);
    before = separator;
  }
  return text;
}

// Returns "0x1f".
std::string Hex(uint64_t number);

// Takes digits, with any white space around them. There is no result for anything else.
std::optional<uint64_t> ParseUnsigned(std::string_view text, int base = 10);

// Cuts at each of the characters in `separators`, so "a,,b" has an empty piece, and "" is one.
// The pieces point into `text`.
std::vector<std::string_view> Pieces(std::string_view text, std::string_view separators);

// The same without the empty pieces.
inline constexpr std::string_view kWhiteSpace = " \t\n\v\f\r";
std::vector<std::string_view> Fields(std::string_view text,
                                     std::string_view separators = kWhiteSpace);

// Whether `word` is one of the fields of `list`.
bool HasField(std::string_view list, std::string_view word);

inline bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
inline bool Contains(std::string_view text, char part) {
  return text.find(part) != std::string_view::npos;
}

// These remove the part if it is there, and return whether it was.
bool ConsumePrefix(std::string_view& text, std::string_view prefix);
bool ConsumeSuffix(std::string_view& text, std::string_view suffix);

// Drops the white space at both ends.
std::string_view Trim(std::string_view text);

std::string Lower(std::string_view text);

// Escapes everything in untrusted text that a terminal could take for a command, as C would. Beyond
// ASCII, it keeps what the locale can print.
std::string Printable(std::string_view text);

}  // namespace marchkit

#endif  // MARCHKIT_TOOLCHAIN_SUPPORT_TEXT_H_
