#include "tools/audit/text_format.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "tools/audit/demangle.h"
#include "tools/cli/text.h"

namespace marchkit::audit {
namespace {

constexpr size_t kMostWords = 6;
constexpr size_t kLongestName = 120;

}  // namespace

std::string Count(uint64_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string Unexamined(uint64_t bytes, uint64_t unexamined) {
  return absl::StrFormat("%d of %d bytes of code (%.1f%%) were not examined.", unexamined, bytes,
                         100.0 * static_cast<double>(unexamined) / static_cast<double>(bytes));
}

std::string TextFormat::Paint(std::string_view colour, std::string_view text) const {
  return style_.colour ? absl::StrCat(colour, text, "\033[0m") : std::string(text);
}

std::string TextFormat::Mark(bool fails) const { return fails ? " " + Paint(kRed, "[FAILS]") : ""; }

size_t TextFormat::Shown(size_t count, size_t most) {
  if (style_.all || count <= most + 1) return count;
  cut_ = true;
  return most;
}

std::string TextFormat::Name(std::string_view name) {
  const size_t shown = Shown(name.size(), kLongestName);
  return Printable(name.substr(0, shown)) + (shown < name.size() ? "..." : "");
}

std::string TextFormat::Words(const std::vector<std::string>& words) {
  const size_t shown = Shown(words.size(), kMostWords);
  std::string text;
  for (size_t i = 0; i < shown; ++i)
    absl::StrAppend(&text, i > 0 ? ", " : "", Name(Demangle(words[i])));
  return shown < words.size() ? absl::StrCat(text, " and ", words.size() - shown, " more") : text;
}

}  // namespace marchkit::audit
