#include "toolchain/support/text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cwchar>
#include <cwctype>
#include <iterator>

namespace marchkit {

void text_internal::Append(std::string& text, std::string_view piece) { text += piece; }

std::string Hex(uint64_t number) {
  char digits[16];
  return "0x" + std::string(digits, std::to_chars(digits, std::end(digits), number, 16).ptr);
}

std::optional<uint64_t> ParseUnsigned(std::string_view text, int base) {
  text = Trim(text);
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

std::vector<std::string_view> Pieces(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find_first_of(separators);
    pieces.push_back(text.substr(0, end));
  }
  return pieces;
}

std::vector<std::string_view> Fields(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> fields = Pieces(text, separators);
  std::erase(fields, "");
  return fields;
}

bool HasField(std::string_view list, std::string_view word) {
  return std::ranges::count(Fields(list), word) > 0;
}

bool ConsumePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool ConsumeSuffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

std::string_view Trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kWhiteSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kWhiteSpace) + 1);
}

std::string Lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = std::tolower(static_cast<unsigned char>(c));
  return lower;
}

namespace {

// Returns the length of the character that `text` starts with, or 0 unless the locale prints it.
size_t HarmlessCharacter(std::string_view text) {
  std::mbstate_t state = {};
  wchar_t c = 0;
  const size_t length = std::mbrtowc(&c, text.data(), text.size(), &state);
  const bool turns_text =
      (c >= 0x200e && c <= 0x200f) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  return length <= text.size() && std::iswprint(c) != 0 && !turns_text ? length : 0;
}

}  // namespace

std::string Printable(std::string_view text) {
  constexpr std::string_view kNamed = "\n\r\t\"'\\", kNames = "nrt\"'\\";
  constexpr char kDigits[] = "0123456789abcdef";
  std::string shown;
  bool after_hex = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const unsigned char c = text[i];
    if (const size_t length = c > 0x7f ? HarmlessCharacter(text.substr(i)) : 0) {
      shown += text.substr(i, length);
      i += length - 1;
      after_hex = false;
      continue;
    }
    const size_t named = kNamed.find(c);
    // In C, a digit after \x1b would be part of the escape.
    after_hex = named == kNamed.npos && (c < ' ' || c > '~' || (after_hex && std::isxdigit(c)));
    if (after_hex) {
      shown += {'\\', 'x', kDigits[c >> 4], kDigits[c & 15]};
    } else if (named != kNamed.npos) {
      shown += {'\\', kNames[named]};
    } else {
      shown += c;
    }
  }
  return shown;
}

}  // namespace marchkit
