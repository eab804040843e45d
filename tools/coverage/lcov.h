// Sums lcov tracefiles: their lines, functions and branches.

#ifndef MARCHKIT_TOOLS_COVERAGE_LCOV_H_
#define MARCHKIT_TOOLS_COVERAGE_LCOV_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

namespace marchkit::coverage {

class Report {
 public:
  // Adds a tracefile. `rename` gives each source's name in the report, or "" to leave it out.
  void Add(const std::string& tracefile, const std::function<std::string(std::string)>& rename);

  std::string Tracefile() const;

 private:
  struct Function {
    uint64_t line = 0;
    uint64_t calls = 0;
  };
  struct Source {
    std::map<std::string, Function> functions;
    // By line, and "block,branch". Empty where the condition was never reached.
    std::map<std::pair<uint64_t, std::string>, std::optional<uint64_t>> branches;
    std::map<uint64_t, uint64_t> lines;

    void Add(const std::string& key, const std::string& value);
  };

  std::map<std::string, Source> sources_;
};

}  // namespace marchkit::coverage

#endif  // MARCHKIT_TOOLS_COVERAGE_LCOV_H_
