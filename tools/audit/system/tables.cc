#include "tools/audit/system/tables.h"

#include "toolchain/support/text.h"

namespace marchkit::audit {
namespace {

#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char kPolicies[] = {
#embed "tools/audit/system/policies.txt"
    , 0};
constexpr char kGlibcX8664[] = {
#embed "tools/audit/system/glibc_x86_64.txt"
    , 0};
constexpr char kGlibcAarch64[] = {
#embed "tools/audit/system/glibc_aarch64.txt"
    , 0};
constexpr char kOthersX8664[] = {
#embed "tools/audit/system/others_x86_64.txt"
    , 0};

void Parse(std::string_view table, std::vector<Group>& groups) {
  for (std::string_view line : Fields(table, "\n")) {
    if (ConsumePrefix(line, "=")) {
      groups.push_back({Fields(line, " "), {}});
    } else if (line[0] != '#') {
      for (const std::string_view word : Fields(line, " ")) groups.back().words.push_back(word);
    }
  }
}

}  // namespace

int Group::Number(size_t field) const { return ParseUnsigned(key[field]).value_or(0); }

std::vector<Group> PolicyTable() {
  std::vector<Group> groups;
  Parse(kPolicies, groups);
  return groups;
}

std::vector<Group> SymbolTable(const Platform& platform) {
  std::vector<Group> groups;
  if (&platform == &kAarch64) Parse(kGlibcAarch64, groups);
  if (&platform == &kX8664) {
    Parse(kGlibcX8664, groups);
    Parse(kOthersX8664, groups);
  }
  return groups;
}

}  // namespace marchkit::audit
