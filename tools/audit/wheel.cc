#include "tools/audit/wheel.h"

#include <iterator>

#include "toolchain/support/text.h"
#include "tools/audit/system/platforms.h"

namespace marchkit::audit {
namespace {

StatusOr<WheelTag> ParseTag(std::string_view name) {
  WheelTag tag = {std::string(name), nullptr, ""};
  for (const Platform& platform : kPlatforms) {
    if (!platform.name.empty() && Contains(name, "linux") &&
        ConsumeSuffix(name, Cat("_", platform.name))) {
      tag.platform = platform.name;
      break;
    }
  }
  if (!name.starts_with("manylinux") && !name.starts_with("musllinux")) return tag;
  const StatusOr<const Abi*> abi = FindAbi(name);
  if (!abi.ok()) {
    return Status(
        Fault::kOther,
        Cat("the tag ", tag.name, " is not known. Rename the wheel, or unpack it and give --abi"));
  }
  tag.abi = *abi;
  return tag;
}

}  // namespace

StatusOr<std::vector<WheelTag>> ParseWheelTags(std::string_view file_name) {
  const std::string name = Lower(file_name.substr(0, file_name.rfind('.')));
  const std::vector<std::string_view> parts = Pieces(name, "-");
  std::vector<WheelTag> tags;
  if (parts.size() < 5) return tags;
  // A browser adds " (1)" to a second download.
  for (const std::string_view word :
       Fields(parts.back().substr(0, parts.back().find_first_of(" (")), ".")) {
    const StatusOr<WheelTag> tag = ParseTag(word);
    if (!tag.ok()) return tag.status();
    tags.push_back(*tag);
  }
  return tags;
}

std::filesystem::path InstalledPath(const std::filesystem::path& member) {
  if (std::distance(member.begin(), member.end()) < 3 || member.begin()->extension() != ".data")
    return member;
  const std::filesystem::path scheme = *std::next(member.begin());
  std::filesystem::path rest = member.lexically_relative(*member.begin() / scheme);
  if (scheme == "platlib" || scheme == "purelib") return rest;
  return scheme == "scripts" ? *member.begin() / "data/bin" / rest : member;
}

}  // namespace marchkit::audit
