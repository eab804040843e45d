#include "toolchain/support/plan.h"

#include <cstdio>

#include "toolchain/support/files.h"

namespace marchkit::support {
namespace {

std::string Unescaped(std::string_view value) {
  std::string text;
  for (size_t i = 0; i < value.size(); ++i) {
    const bool is_escape = value[i] == '\\' && i + 1 < value.size();
    i += is_escape ? 1 : 0;
    text += is_escape && value[i] == 'n' ? '\n' : value[i];
  }
  return text;
}

}  // namespace

Plan Plan::ReadAll(const std::vector<std::string>& paths) {
  Plan plan;
  for (const std::string& path : paths) {
    for (const std::string& line : Lines(ReadFile(path))) {
      const size_t space = line.find(' ');
      plan.lines_.emplace_back(line.substr(0, space),
                               space == line.npos ? "" : Unescaped(line.substr(space + 1)));
    }
  }
  return plan;
}

std::string Plan::Line(std::string_view key, std::string_view value) {
  std::string line = std::string(key) + ' ';
  for (const char c : value) line += c == '\n' ? "\\n" : std::string(c == '\\' ? 2 : 1, c);
  return line + '\n';
}

std::vector<std::string> Plan::All(std::string_view key) const {
  std::vector<std::string> values;
  for (const auto& [name, value] : lines_) {
    if (name == key) values.push_back(value);
  }
  return values;
}

std::string Plan::One(std::string_view key) const {
  const std::vector<std::string> values = All(key);
  if (values.empty()) Fail("the plan has no line for `" + std::string(key) + "`");
  return values[0];
}

std::vector<Plan> Plan::Groups(std::string_view key) const {
  std::vector<Plan> groups;
  for (const auto& line : lines_) {
    if (line.first == key) groups.emplace_back();
    if (!groups.empty()) groups.back().lines_.push_back(line);
  }
  return groups;
}

bool Plan::Report(const std::vector<std::string>& messages) const {
  for (const std::string& message : messages) {
    std::fprintf(stderr, "%s: %s\n", One("label").c_str(), message.c_str());
  }
  return !messages.empty();
}

}  // namespace marchkit::support
