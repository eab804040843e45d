#include "tools/audit/verdict.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "toolchain/support/text.h"
#include "tools/audit/gates.h"
#include "tools/audit/system/systems.h"

namespace marchkit::audit {
namespace {

void JudgeVersions(const Binding& binding, FileVerdict& file) {
  std::map<std::string_view, Numbers> highest;
  for (const Version& version : file.facts->linking.versions) {
    const auto lacking = binding.system_versions.find(file.versions.size());
    JudgedVersion& judged = file.versions.emplace_back(&version);
    if (lacking == binding.system_versions.end()) continue;
    judged.fails = (lacking->second & file.held_to).any();
    for (const Abi& abi : Abis()) {
      if (abi.is_distribution() && (lacking->second & abi.bit()).any())
        judged.lost.push_back(abi.name);
    }
    if (const std::optional<KnownVersion> known = ParseVersion(version.name)) {
      highest[known->family] = std::max(highest[known->family], known->number);
      judged.sets_floor = true;
    }
  }
  const auto rank = [](const JudgedVersion& judged) {
    const KnownVersion known = ParseVersion(judged.version->name).value_or(KnownVersion());
    return std::tuple(known.family == "GLIBC", known.family, known.number);
  };
  for (JudgedVersion& judged : file.versions) {
    const auto [is_glibc, family, number] = rank(judged);
    judged.sets_floor &= number.empty() || number == highest[family];
  }
  std::ranges::stable_sort(file.versions, std::greater(), rank);
}

void JudgeLibraries(const Limits& limits, FileVerdict& file) {
  const Linking& linking = file.facts->linking;
  const AbiSet abis = file.held_to.any() ? file.held_to : Abis()[0].bit();
  for (const Library& library : linking.libraries) {
    const bool promised = (abis & ~Systems::Of(*linking.platform).Promising(library.name)).none();
    file.libraries.push_back({&library, promised, IsProvided(limits, library.name)});
  }
}

// A wheel may carry a helper for another machine. Its modules, and some file at all, have to fit.
void HoldToTags(const Wheel& wheel, std::vector<FileVerdict>& all) {
  const std::span files(all.begin() + wheel.begin, all.begin() + wheel.end);
  for (const WheelTag& tag : wheel.tags) {
    const auto is_loaded = [](const FileVerdict& file) {
      return file.facts->linked() && !file.facts->for_gpu;
    };
    const auto fits = [&](const FileVerdict& file) {
      return is_loaded(file) && !tag.platform.empty() &&
             file.facts->linking.platform->name == tag.platform;
    };
    const bool some_fit = std::ranges::any_of(files, fits);
    for (FileVerdict& file : files) {
      if (fits(file)) {
        if (tag.abi != nullptr) file.held_to |= tag.abi->bit();
      } else if (is_loaded(file) && (!some_fit || file.facts->linking.is_python_module)) {
        file.wrong_tags.push_back(&tag);
      }
    }
  }
}

void FindUnchecked(const Limits& limits, FileVerdict& file) {
  const Facts& facts = *file.facts;
  const auto add = [&](std::string reason, bool of_abi) {
    const Unchecked unchecked = {std::move(reason), limits.cpu.has_value(),
                                 of_abi && file.held_to.any()};
    if (unchecked.of_cpu || unchecked.of_abi) file.unchecked.push_back(unchecked);
  };
  for (const Warning& warning : file.warnings) {
    if (warning.id == "packed") add("a packed program", true);
    if (warning.id == "bytecode") add("bytecode", true);
  }
  if (facts.code &&
      (limits.trust_dispatch ? facts.code->reaches_undecoded : !facts.code->undecoded.empty())) {
    add("code that could not be decoded", false);
  }
  if (limits.cpu && !file.IsOf(*limits.cpu->architecture) && !facts.for_gpu) {
    add(facts.machine + " code", false);
    file.warnings.push_back(
        {"architecture", Cat("Its instructions were not checked: --cpu=", limits.cpu->name,
                             " is for ", limits.cpu->architecture->title, ".")});
  }
  file.fails_unchecked = !file.unchecked.empty() && !limits.trust_unchecked;
}

void WarnOfCode(const Code& code, const Extensions& used, const Extensions& too_new,
                std::vector<Warning>& warnings) {
  if ((too_new & ExtensionsNamed("lzcnt")).any()) {
    warnings.push_back(
        {"lzcnt",
         "A CPU without LZCNT runs it as BSR, so it gives wrong results rather than a crash."});
  }
  if (const Extensions unchecked = used & Exempt() & ~Harmless();
      unchecked.any() && !code.has_cpuid && code.architecture->name == "x86_64") {
    warnings.push_back(
        {"unchecked",
         Cat("It uses ", Join(NamesOf(unchecked), ", "),
             ", and has no CPUID code to check first. That never fails an audit, but can crash.")});
  }
  if (!code.undecoded.empty()) {
    warnings.push_back(
        {"undecoded",
         Cat("Functions with instructions too new for the decoder were examined only in part: ",
             code.undecoded.size(), ", starting with ", DisplayName(code.undecoded[0]), ".")});
  }
}

Extensions TooNew(const Limits& limits, const FileVerdict& file) {
  if (!limits.cpu || !file.IsOf(*limits.cpu->architecture)) return {};
  return (limits.trust_dispatch ? file.unguarded : file.needs) & ~limits.cpu->has;
}

// `matched` collects the patterns that allowed something.
void JudgeCode(const Code& code, const Limits& limits, const FunctionPatterns& patterns,
               std::set<std::string>& matched, FileVerdict& file) {
  std::vector<JudgedUse> uses;
  Extensions used;
  for (const Use& use : code.uses) {
    JudgedUse& judged = uses.emplace_back(&use);
    used |= use.needs & ~file.gate;
    const Extensions counted = use.needs & ~Exempt() & ~file.gate;
    if (counted.none()) continue;
    for (const std::string& pattern : patterns.Matching(use)) {
      judged.allowed = true;
      matched.insert(pattern);
    }
    if (judged.allowed) continue;
    file.needs |= counted;
    file.unguarded |= counted & use.unguarded;
  }
  const Extensions too_new = TooNew(limits, file);
  for (size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    const Extensions bit = Extensions().set(i);
    JudgedExtension extension = {NamesOf(bit)[0], Exempt()[i], file.unguarded[i],
                                 too_new[i],      bit,         {}};
    std::ranges::copy_if(uses, std::back_inserter(extension.uses),
                         [&](const JudgedUse& judged) { return judged.use->needs[i]; });
    std::ranges::stable_sort(extension.uses, {}, [&](const JudgedUse& judged) {
      return std::tuple(judged.allowed, !judged.use->certain[i], !judged.use->unguarded[i]);
    });
    file.extensions.push_back(std::move(extension));
  }
  WarnOfCode(code, used, too_new, file.warnings);
}

Cpus CpusWith(const Architecture& architecture, const Extensions& needs) {
  Cpus cpus;
  std::vector<const Cpu*> oldest;
  for (const Cpu& cpu : architecture.cpus) {
    const auto same_vendor = [&](const Cpu* older) { return older->vendor == cpu.vendor; };
    if ((needs & ~cpu.has).any()) {
      if (std::ranges::any_of(oldest, same_vendor)) cpus.later_without.emplace_back(cpu.name);
      continue;
    }
    cpus.all.emplace_back(cpu.name);
    const bool follows_one = std::ranges::any_of(oldest, [&](const Cpu* older) {
      return older->features.none() ||
             (same_vendor(older) && (older->features & ~cpu.features).none());
    });
    if (follows_one) continue;
    oldest.push_back(&cpu);
    cpus.oldest.emplace_back(cpu.name);
  }
  return cpus;
}

const Architecture* MainArchitecture(const std::vector<FileVerdict>& files, const Limits& limits) {
  const auto has_code = [&](const Architecture& architecture) {
    return std::ranges::any_of(files,
                               [&](const FileVerdict& file) { return file.IsOf(architecture); });
  };
  if (limits.cpu && has_code(*limits.cpu->architecture)) return limits.cpu->architecture;
  const auto first = std::ranges::find_if(Architectures(), has_code);
  return first == Architectures().end() ? Architectures().data() : &*first;
}

void FindAbis(Verdict& verdict) {
  AbiSet refusing;
  Numbers glibc;
  const AbiSet distributions = AbisWhere([](const Abi& abi) { return abi.is_distribution(); });
  for (const FileVerdict& file : verdict.files) {
    for (const Refusal& refusal : file.refusals) {
      refusing |= refusal.can_be_supplied() ? refusal.abis & ~distributions : refusal.abis;
      const int release = refusal.of_glibc ? OldestGlibcWithout(refusal.abis) : 0;
      if (release > 0 && release < kNever) glibc = std::max(glibc, {2, release});
    }
  }
  for (const Abi& abi : Abis()) {
    if (abi.listed && (refusing & abi.bit()).none()) verdict.abis.push_back(&abi);
  }
  for (const FileVerdict& file : verdict.files) {
    for (const JudgedVersion& judged : file.versions) {
      const std::optional<KnownVersion> known = ParseVersion(judged.version->name);
      if (judged.sets_floor && known && known->family == "GLIBC")
        glibc = std::max(glibc, known->number);
    }
  }
  verdict.glibc = Join(glibc, ".");
}

}  // namespace

bool Verdict::ok() const {
  return std::ranges::all_of(files, &FileVerdict::ok) &&
         std::ranges::all_of(gpus.limits, &Support::passes);
}

Verdict Judge(const Survey& survey, const Limits& limits) {
  Verdict verdict;
  std::set<std::string> matched;
  const FunctionPatterns patterns(limits.allow);
  for (const Facts& facts : survey.files) {
    FileVerdict& file = verdict.files.emplace_back(&facts);
    for (const Abi* abi : limits.abis) file.held_to |= abi->bit();
  }
  for (const Wheel& wheel : survey.wheels) HoldToTags(wheel, verdict.files);
  verdict.architecture = MainArchitecture(verdict.files, limits);
  std::vector<Binding> bindings = Bind(survey, limits);
  const std::vector<Extensions> gates = GatesOf(survey);
  for (size_t i = 0; i < bindings.size(); ++i) {
    FileVerdict& file = verdict.files[i];
    const Facts& facts = *file.facts;
    file.gate = gates[i];
    file.warnings = facts.warnings;
    file.refusals = std::move(bindings[i].refusals);
    JudgeVersions(bindings[i], file);
    JudgeLibraries(limits, file);
    if (facts.code) JudgeCode(*facts.code, limits, patterns, matched, file);
    for (const Demand& demand : facts.demands) {
      file.needs |= demand.needs & ~file.gate;
      file.unguarded |= demand.needs & ~file.gate;
    }
    file.too_new = TooNew(limits, file);
    FindUnchecked(limits, file);
    if (file.IsOf(*verdict.architecture)) {
      verdict.needs |= file.needs;
      verdict.unguarded |= file.unguarded;
    }
    file.gaps = FindGaps(facts, limits, matched);
  }
  std::vector<const Gaps*> gaps;
  for (const FileVerdict& file : verdict.files) {
    for (const Gaps& some : file.gaps) gaps.push_back(&some);
  }
  verdict.gpus = JudgeGpus(survey, limits, gaps);
  if (!verdict.files.empty()) {
    if (!limits.skip_cpu) {
      verdict.cpus = CpusWith(*verdict.architecture, verdict.needs);
      verdict.unguarded_cpus = CpusWith(*verdict.architecture, verdict.unguarded);
    }
    FindAbis(verdict);
  }
  std::ranges::copy_if(limits.allow, std::back_inserter(verdict.unused_patterns),
                       [&](const std::string& pattern) { return !matched.contains(pattern); });
  return verdict;
}

}  // namespace marchkit::audit
