// What the user asks an audit to hold files to.

#ifndef MARCHKIT_TOOLS_AUDIT_LIMITS_H_
#define MARCHKIT_TOOLS_AUDIT_LIMITS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/support/status.h"
#include "tools/audit/code/extensions.h"
#include "tools/audit/facts.h"
#include "tools/audit/gpu/devices.h"
#include "tools/audit/inspect.h"
#include "tools/audit/system/abis.h"

namespace marchkit::audit {

struct CpuLimit {
  std::string name;
  Extensions has;
  const Architecture* architecture;
};

struct Limits {
  std::optional<CpuLimit> cpu;
  std::vector<const Abi*> abis;
  std::vector<std::string> allow;
  std::vector<Gpu> gpus;
  bool skip_cpu = false;  // Whether the CPU's instructions are left unread.
  bool trust_dispatch = false;
  bool trust_unchecked = false;
  std::vector<std::string> provided;  // Patterns of the libraries and symbols that a host supplies.
  // The paths of libraries that leave their symbols for a later link, as a cc_library's does.
  std::vector<std::string> underlinked;
};

// Returns what an inspection has to find out for these limits.
Scope ScopeOf(const Limits& limits);

// Whether a name is one of those that the user says the host supplies.
bool IsProvided(const Limits& limits, const std::string& name);

// Takes a CPU's name or "native", and then any further features: "haswell+aes".
StatusOr<CpuLimit> ParseCpuLimit(std::string_view text);

// Reads a file with a pattern on each line.
StatusOr<std::vector<std::string>> ReadAllowList(const std::string& path);

// Returns a function's C++ name, or its address if it has no name.
std::string DisplayName(const Use& use);

// Finds the patterns that stand for a function. Only those with a wildcard are tried one by one.
class FunctionPatterns {
 public:
  explicit FunctionPatterns(const std::vector<std::string>& patterns);

  std::vector<std::string> Matching(const Use& use) const;

 private:
  std::set<std::string> plain_;
  std::multimap<uint64_t, std::string> addresses_;
  std::vector<std::string> globs_;
};

// Returns the name of a module's file and its number there: "libblur.so#2".
std::string DisplayName(std::string_view path, const Module& module);

// Whether a pattern stands for a module of the file at `path`.
bool Matches(const std::string& pattern, const std::string& path, const Module& module);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_LIMITS_H_
