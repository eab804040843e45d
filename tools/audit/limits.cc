#include "tools/audit/limits.h"

#include <algorithm>
#include <functional>
#include <iterator>

#include "toolchain/runtime/cpu_models.h"
#include "toolchain/support/demangle.h"
#include "toolchain/support/elf/mapped_file.h"
#include "toolchain/support/feature_names.h"
#include "toolchain/support/patterns.h"
#include "toolchain/support/status.h"
#include "toolchain/support/text.h"
#include "tools/audit/gpu/rules.h"
#include "tools/audit/system/systems.h"
#include "tools/cli/names.h"

namespace marchkit::audit {
namespace {

constexpr size_t kLargestAllowList = 1 << 20;

StatusOr<CpuLimit> LimitOf(std::string_view name) {
  if (Squash(name) == "native") {
    const marchkit_cpu cpu = marchkit_cpu_detect(marchkit_this_cpu(), MARCHKIT_ALL_FEATURES);
    const Cpu& best = *FindCpu(marchkit_cpu_best(&cpu)->name);
    return CpuLimit{"native", best.has | ExtensionsNamed(Join(FeatureNames(cpu.usable), " ")),
                    best.architecture};
  }
  if (const Cpu* cpu = FindCpu(name))
    return CpuLimit{std::string(cpu->name), cpu->has, cpu->architecture};
  std::vector<std::string> names;
  for (const Architecture& architecture : Architectures()) {
    for (const Cpu& cpu : architecture.cpus) names.emplace_back(cpu.name);
  }
  return FindName("CPU", name, names).status();
}

std::string BaseName(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

}  // namespace

bool IsProvided(const Limits& limits, const std::string& name) {
  return std::ranges::any_of(limits.provided, [&](const std::string& pattern) {
    // libc*.so is not meant to switch off the check of glibc.
    if (pattern.find_first_of("*?[") != pattern.npos && Contains(name, ".so") &&
        Systems::Of(kX8664).Describes(name))
      return false;
    // libtorch*.so also stands for libtorch.so.2.
    return MatchesGlob(pattern, name) ||
           (pattern.ends_with(".so") && MatchesGlob(pattern + ".[0-9]*", name)) ||
           (!Contains(pattern, ".so") && !Contains(name, ".so") && MatchesFunction(pattern, name));
  });
}

Scope ScopeOf(const Limits& limits) {
  const auto may_fail = [gpus = limits.gpus](const Module& module) {
    return std::ranges::any_of(
        gpus, [&](const Gpu& gpu) { return FitOf(module, gpu).runs == Runs::kNot; });
  };
  return {.instructions = !limits.skip_cpu,
          .wants_kernel = may_fail,
          .is_provided = std::bind_front(IsProvided, limits)};
}

StatusOr<CpuLimit> ParseCpuLimit(std::string_view text) {
  const std::vector<std::string_view> parts = Pieces(text, "+");
  StatusOr<CpuLimit> cpu = LimitOf(parts[0]);
  const std::vector<std::string> features = NamesOf(Extensions().set());
  for (size_t i = 1; cpu.ok() && i < parts.size(); ++i) {
    const StatusOr<size_t> index = FindName("feature", parts[i], features);
    if (!index.ok()) return index.status();
    cpu->name += "+" + features[*index];
    cpu->has = WithImplied(cpu->has.set(*index));
  }
  return cpu;
}

StatusOr<std::vector<std::string>> ReadAllowList(const std::string& path) {
  const auto refuse = [&](std::string_view why) {
    return Status(Fault::kOther, Cat("allow-list ", Printable(path), ": ", why));
  };
  const StatusOr<MappedFile> file = MapFile(path);
  if (!file.ok()) return refuse(file.status().message());
  std::string_view text = file->bytes;
  if (text.size() > kLargestAllowList) return refuse("larger than 1 MB. Use wider patterns");
  if (Contains(text, '\0')) return refuse("not UTF-8 text. Save it as that");
  ConsumePrefix(text, "\xef\xbb\xbf");
  std::vector<std::string> patterns;
  for (std::string_view line : Fields(text, "\r\n")) {
    // A lambda's name holds a '#', so a comment needs a space before it.
    line = Trim(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
    if (!line.empty() && line[0] != '#') patterns.emplace_back(line);
  }
  return patterns;
}

std::string DisplayName(const Use& use) {
  return use.symbol.empty() ? Hex(use.address) : Demangle(use.symbol);
}

FunctionPatterns::FunctionPatterns(const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    const bool is_hex = Lower(pattern).starts_with("0x");
    if (const auto address = is_hex ? ParseUnsigned(pattern.substr(2), 16) : std::nullopt) {
      addresses_.emplace(*address, pattern);
    } else if (pattern.find_first_of("*?[\\") == pattern.npos) {
      plain_.insert(pattern);
    } else {
      globs_.push_back(pattern);
    }
  }
}

std::vector<std::string> FunctionPatterns::Matching(const Use& use) const {
  std::vector<std::string> matching;
  for (auto [next, end] = addresses_.equal_range(use.address); next != end; ++next)
    matching.push_back(next->second);
  if (plain_.empty() && globs_.empty()) return matching;
  const std::string name = DisplayName(use);
  std::vector<std::string> names = FunctionNames(name);
  names.push_back(use.symbol);
  std::ranges::copy_if(names, std::back_inserter(matching), [&](const std::string& one) {
    return !one.empty() && plain_.contains(one);
  });
  std::ranges::copy_if(globs_, std::back_inserter(matching), [&](const std::string& glob) {
    return MatchesFunction(glob, name) || (!use.symbol.empty() && MatchesGlob(glob, use.symbol));
  });
  return matching;
}

std::string DisplayName(std::string_view path, const Module& module) {
  return Cat(BaseName(path), "#", module.number);
}

bool Matches(const std::string& pattern, const std::string& path, const Module& module) {
  for (const std::string& name : {DisplayName(path, module), path, module.member, module.source}) {
    if (!name.empty() && (MatchesGlob(pattern, name) || MatchesGlob(pattern, BaseName(name)))) {
      return true;
    }
  }
  const std::string kernel(module.kernel());
  return !kernel.empty() &&
         (MatchesFunction(pattern, Demangle(kernel)) || MatchesGlob(pattern, kernel));
}

}  // namespace marchkit::audit
