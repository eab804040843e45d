// Colours, and the cutting of long lists, for the text report.

#ifndef MARCHKIT_TOOLS_AUDIT_TEXT_FORMAT_H_
#define MARCHKIT_TOOLS_AUDIT_TEXT_FORMAT_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tools/audit/report.h"

namespace marchkit::audit {

inline constexpr std::string_view kRed = "\033[1;31m";
inline constexpr std::string_view kGreen = "\033[1;32m";
inline constexpr std::string_view kYellow = "\033[33m";
inline constexpr std::string_view kBold = "\033[1m";

// Returns "1 file" or "2 files".
std::string Count(uint64_t count, std::string_view noun);

// Returns a sentence on how much code was not examined.
std::string Unexamined(uint64_t bytes, uint64_t unexamined);

class TextFormat {
 public:
  explicit TextFormat(TextStyle style) : style_(style) {}

  bool all() const { return style_.all; }
  bool has_cut() const { return cut_; }

  std::string Paint(std::string_view colour, std::string_view text) const;
  std::string Mark(bool fails) const;

  // Returns how many of `count` items to show.
  size_t Shown(size_t count, size_t most);

  // These return untrusted text, made printable and cut short.
  std::string Name(std::string_view name);
  std::string Words(const std::vector<std::string>& words);

 private:
  const TextStyle style_;
  bool cut_ = false;
};

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_TEXT_FORMAT_H_
