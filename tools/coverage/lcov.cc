#include "tools/coverage/lcov.h"

#include <cstdlib>
#include <format>

#include "toolchain/support/files.h"

namespace marchkit::coverage {
namespace {

uint64_t Number(const std::string& text) { return std::strtoull(text.c_str(), nullptr, 10); }

}  // namespace

// The totals are left out, to be counted again.
void Report::Source::Add(const std::string& key, const std::string& value) {
  const std::string rest = value.substr(value.find(',') + 1);
  if (key == "DA") lines[Number(value)] += Number(rest);
  if (key == "FN") functions[rest].line = Number(value);
  if (key == "FNDA") functions[rest].calls += Number(value);
  if (key == "BRDA") {
    const size_t comma = rest.rfind(',');
    std::optional<uint64_t>& taken = branches[{Number(value), rest.substr(0, comma)}];
    if (!rest.ends_with('-')) taken = taken.value_or(0) + Number(rest.substr(comma + 1));
  }
}

void Report::Add(const std::string& tracefile,
                 const std::function<std::string(std::string)>& rename) {
  Source* source = nullptr;
  for (const std::string& line : support::Lines(tracefile)) {
    const size_t colon = line.find(':');
    const std::string key = line.substr(0, colon);
    const std::string value = line.substr(colon + 1);
    if (key == "SF") {
      const std::string name = rename(value);
      source = name.empty() ? nullptr : &sources_[name];
    } else if (source != nullptr) {
      source->Add(key, value);
    }
  }
}

std::string Report::Tracefile() const {
  std::string text;
  for (const auto& [name, source] : sources_) {
    text += "SF:" + name + "\n";
    size_t hit = 0;
    for (const auto& [symbol, function] : source.functions) {
      text += std::format("FN:{},{}\n", function.line, symbol);
    }
    for (const auto& [symbol, function] : source.functions) {
      text += std::format("FNDA:{},{}\n", function.calls, symbol);
      hit += function.calls != 0;
    }
    text += std::format("FNF:{}\nFNH:{}\n", source.functions.size(), std::exchange(hit, 0));
    for (const auto& [place, taken] : source.branches) {
      text += std::format("BRDA:{},{},{}\n", place.first, place.second,
                          taken ? std::to_string(*taken) : "-");
      hit += taken.value_or(0) != 0;
    }
    text += std::format("BRF:{}\nBRH:{}\n", source.branches.size(), std::exchange(hit, 0));
    for (const auto& [line, count] : source.lines) {
      text += std::format("DA:{},{}\n", line, count);
      hit += count != 0;
    }
    text += std::format("LH:{}\nLF:{}\nend_of_record\n", hit, source.lines.size());
  }
  return text;
}

}  // namespace marchkit::coverage
