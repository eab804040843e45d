#include "tools/audit/gates.h"

#include <filesystem>
#include <map>
#include <optional>

namespace marchkit::audit {
namespace {

namespace fs = std::filesystem;

void Narrow(std::optional<Extensions>& gate, const Extensions& by) {
  gate = gate ? *gate & by : by;
}

}  // namespace

std::vector<Extensions> GatesOf(const Survey& survey) {
  std::map<fs::path, std::optional<Extensions>> of_stubs;
  for (const Facts& stub : survey.files) {
    for (const Choice& choice : stub.choices) {
      Narrow(of_stubs[fs::path(stub.path).replace_filename(choice.file).lexically_normal()],
             choice.gate);
    }
  }
  std::vector<std::optional<Extensions>> named;
  for (const Facts& file : survey.files) {
    const auto found = of_stubs.find(fs::path(file.path).lexically_normal());
    named.push_back(found == of_stubs.end() ? std::nullopt : found->second);
  }

  // A library is also loaded by all that need it. A root that no stub names checks nothing.
  std::vector<std::optional<Extensions>> gates = named;
  for (const Process& process : survey.processes) {
    for (const Process::Object& object : process.scope) {
      if (object.file) Narrow(gates[*object.file], named[process.root].value_or(Extensions()));
    }
  }
  std::vector<Extensions> result;
  result.reserve(gates.size());
  for (const auto& gate : gates) result.push_back(gate.value_or(Extensions()));
  return result;
}

}  // namespace marchkit::audit
