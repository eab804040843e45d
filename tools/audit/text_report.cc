#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "tools/audit/demangle.h"
#include "tools/audit/report.h"
#include "tools/cli/text.h"

namespace marchkit::audit {
namespace {

constexpr size_t kMostWords = 6;
constexpr size_t kMostFunctions = 3;
constexpr size_t kMostFiles = 10;
constexpr size_t kLongestName = 120;

constexpr std::string_view kRed = "\033[1;31m";
constexpr std::string_view kGreen = "\033[1;32m";
constexpr std::string_view kYellow = "\033[33m";
constexpr std::string_view kBold = "\033[1m";

std::string Count(uint64_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

std::string Join(const Extensions& extensions) { return absl::StrJoin(NamesOf(extensions), ", "); }

// Returns the first of each distribution's releases, or the first policy of each kind.
std::vector<std::string> Oldest(const std::vector<const Abi*>& abis, bool distributions) {
  std::vector<std::string> names;
  std::set<std::string_view> families;
  for (const Abi* abi : abis) {
    if (abi->is_distribution() == distributions &&
        families.insert(abi->name.substr(0, abi->name.find_first_of("-_"))).second) {
      names.emplace_back(abi->name);
    }
  }
  return names;
}

class TextWriter {
 public:
  TextWriter(const Limits& limits, TextStyle style, std::ostream& out)
      : limits_(limits), style_(style), out_(out) {}

  void Write(const Survey& survey, const Verdict& verdict) {
    Systems(verdict);
    Cpus(verdict);
    Outcomes(survey, verdict);
    if (verdict.files.size() > 1 || survey.passed_over > 0) {
      out_ << "Audited " << Count(verdict.files.size(), "file")
           << (survey.passed_over > 0 ? ", and passed over " + Count(survey.passed_over, "other")
                                      : "")
           << ".\n";
    }
    for (const std::string& pattern : verdict.unused_patterns) {
      out_ << Paint(kYellow, "Warning:") << " the pattern '" << Printable(pattern)
           << "' matches no function that needs a CPU feature.\n";
    }

    std::vector<const FileVerdict*> files;
    for (const FileVerdict& file : verdict.files) files.push_back(&file);
    std::ranges::stable_sort(files, {}, [](const FileVerdict* file) {
      return std::pair(file->ok(), file->warnings.empty());
    });
    const size_t shown = Shown(files.size(), kMostFiles);
    for (size_t i = 0; i < shown; ++i) File(*files[i]);
    if (shown < files.size()) out_ << "\nand " << Count(files.size() - shown, "more file") << '\n';
    if (cut_) out_ << "\nSome lists are cut short; --all shows them whole.\n";
  }

 private:
  std::string Paint(std::string_view colour, std::string_view text) const {
    return style_.colour ? absl::StrCat(colour, text, "\033[0m") : std::string(text);
  }

  std::string Mark(bool fails) const { return fails ? " " + Paint(kRed, "[FAILS]") : ""; }

  size_t Shown(size_t count, size_t most) {
    if (style_.all || count <= most + 1) return count;
    cut_ = true;
    return most;
  }

  std::string Name(std::string_view name) {
    const size_t shown = Shown(name.size(), kLongestName);
    return Printable(name.substr(0, shown)) + (shown < name.size() ? "..." : "");
  }

  std::string Words(const std::vector<std::string>& words) {
    const size_t shown = Shown(words.size(), kMostWords);
    std::string text;
    for (size_t i = 0; i < shown; ++i)
      absl::StrAppend(&text, i > 0 ? ", " : "", Name(Demangle(words[i])));
    return shown < words.size() ? absl::StrCat(text, " and ", words.size() - shown, " more") : text;
  }

  void Systems(const Verdict& verdict) {
    out_ << Paint(kBold, "Systems:") << ' ';
    if (std::ranges::none_of(verdict.files,
                             [](const auto& file) { return file.facts->linked(); })) {
      out_ << "not decided until this is linked.\n";
      return;
    }
    const std::vector<std::string> distributions = Oldest(verdict.abis, true);
    const std::vector<std::string> policies = Oldest(verdict.abis, false);
    out_ << (verdict.glibc.empty() ? "no glibc version is needed"
                                   : "glibc " + verdict.glibc + " or later")
         << (policies.empty() ? "" : "; within " + absl::StrJoin(policies, " and ")) << ".\n"
         << "  Oldest distributions: "
         << (distributions.empty() ? "none that is known" : absl::StrJoin(distributions, ", "))
         << '\n';
    std::set<std::string> others;
    for (const FileVerdict& file : verdict.files) {
      for (const auto& [library, promised] : file.libraries) {
        if (!promised && library->shipped_as.empty()) others.insert(library->name);
      }
    }
    if (!others.empty())
      out_ << "  Provided that it has: " << Words({others.begin(), others.end()}) << '\n';
  }

  void Cpus(const Verdict& verdict) {
    uint64_t bytes = 0, unexamined = 0, checked = 0;
    bool chooses = false;
    for (const FileVerdict& file : verdict.files) {
      const std::optional<Code>& code = file.facts->code;
      if (!code) continue;
      ++checked;
      bytes += code->bytes;
      unexamined += code->unexamined_bytes;
      chooses |= code->has_cpuid || code->has_ifunc;
    }
    out_ << Paint(kBold, "CPUs:") << ' ';
    if (checked == 0) {
      out_ << "instructions were not checked, since this is not x86-64 code.\n";
      return;
    }
    if (verdict.needs.none()) {
      out_ << "any x86-64.\n";
    } else if (verdict.cpus.empty()) {
      out_ << "no known CPU has every feature that is used.\n";
    } else {
      out_ << absl::StrJoin(verdict.oldest_cpus, ", ") << ", and later ones.\n";
    }
    if (chooses && verdict.needs.any()) {
      out_ << "  Some code may be chosen at run time, so older CPUs may do.\n";
    }
    if (unexamined > bytes / 100) out_ << "  " << Unexamined(bytes, unexamined) << '\n';
    if (checked < verdict.files.size()) {
      out_ << "  Instructions were not checked in " << Count(verdict.files.size() - checked, "file")
           << " for another architecture.\n";
    }
  }

  void Outcomes(const Survey& survey, const Verdict& verdict) {
    Extensions too_new;
    std::set<std::string> breaches;
    for (const FileVerdict& file : verdict.files) {
      too_new |= file.too_new;
      for (const JudgedVersion& judged : file.versions) {
        if (judged.fails) breaches.insert(judged.version->name);
      }
      for (const auto& [library, promised] : file.libraries) {
        if (!promised && library->shipped_as.empty()) breaches.insert(library->name);
      }
    }
    const auto outcome = [&](std::string_view option, std::string_view value,
                             const std::string& needs) {
      out_ << (needs.empty() ? Paint(kGreen, "PASS") : Paint(kRed, "FAIL")) << ' ' << option
           << value << (needs.empty() ? "" : ": needs " + needs) << '\n';
    };
    const auto has_code = [](const FileVerdict& file) {
      return file.facts->code && file.facts->code->instructions > 0;
    };
    if (limits_.cpu && too_new.none() && std::ranges::none_of(verdict.files, has_code)) {
      out_ << Paint(kYellow, "NOT CHECKED") << " --cpu=" << limits_.cpu->name
           << ": there is no x86-64 code\n";
    } else if (limits_.cpu) {
      outcome("--cpu=", limits_.cpu->name, Join(too_new));
    }
    if (limits_.abi != nullptr)
      outcome("--abi=", limits_.abi->name, Words({breaches.begin(), breaches.end()}));
    if (!survey.problems.empty()) {
      out_ << Paint(kRed, "ERROR") << ": this leaves out " << Count(survey.problems.size(), "path")
           << " that could not be read\n";
    }
  }

  static std::string Unexamined(uint64_t bytes, uint64_t unexamined) {
    return absl::StrFormat("%d of %d bytes of code (%.1f%%) were not examined.", unexamined, bytes,
                           100.0 * static_cast<double>(unexamined) / static_cast<double>(bytes));
  }

  void File(const FileVerdict& file) {
    const Facts& facts = *file.facts;
    out_ << '\n'
         << Paint(kBold, Printable(facts.path)) << ": " << facts.machine << ' ' << facts.kind
         << '\n';
    Linking(file);
    for (const Demand& demand : facts.demands) {
      out_ << "  "
           << (demand.by == "guard" ? "Its start-up guard" : "The loader of glibc 2.33 and later")
           << " refuses a CPU without the features of " << Printable(demand.cpu) << '.'
           << Mark((demand.needs & file.too_new).any()) << '\n';
    }
    Features(file);
    if (facts.code) {
      Caveats(*facts.code);
    } else {
      out_ << "  Its instructions were not checked: only x86-64 ones are.\n";
    }
    if (!facts.string_abis.empty()) {
      out_ << "  String ABI of its interface: " << absl::StrJoin(facts.string_abis, " and ")
           << '\n';
    }
    for (const Warning& warning : file.warnings) {
      out_ << "  " << Paint(kYellow, "Warning:") << ' ' << Printable(warning.message) << '\n';
    }
  }

  void Linking(const FileVerdict& file) {
    for (const JudgedVersion& judged : file.versions) {
      if (!judged.sets_floor && !judged.fails) continue;
      const Version& version = *judged.version;
      out_ << "  " << Printable(version.name) << Mark(judged.fails) << ": "
           << (version.symbols.empty() ? "asked of " + Printable(version.library) + " by no symbol"
                                       : Words(version.symbols))
           << '\n';
      if (!judged.lost.empty()) out_ << "    Rules out " << Words(judged.lost) << '\n';
    }
    for (const auto& [library, promised] : file.libraries) {
      if (!library->shipped_as.empty()) {
        out_ << "  Ships with " << Printable(library->shipped_as) << '\n';
      } else if (!promised) {
        out_ << "  Needs " << Printable(library->name) << ", which "
             << (limits_.abi != nullptr ? std::string(limits_.abi->name) + " does not promise."
                                        : "a system may lack.")
             << Mark(limits_.abi != nullptr) << '\n';
      }
    }
  }

  void Features(const FileVerdict& file) {
    std::vector<std::string> exempt;
    for (const JudgedExtension& extension : file.extensions) {
      if (extension.exempt && !style_.all) {
        exempt.push_back(extension.name);
        continue;
      }
      const auto exempted = std::ranges::count(extension.uses, true, &JudgedUse::allowed);
      out_ << "  " << extension.name << (extension.exempt ? " (never fails)" : "")
           << Mark(extension.fails) << " in " << Count(extension.uses.size(), "function")
           << (exempted > 0 ? absl::StrCat(", ", exempted, " allowed") : "") << ":\n";
      const size_t shown = Shown(extension.uses.size(), kMostFunctions);
      for (size_t i = 0; i < shown; ++i) {
        const auto& [use, allowed] = extension.uses[i];
        out_ << "    " << Name(DisplayName(*use))
             << (use->member.empty() ? "" : " in " + Printable(use->member))
             << ((use->certain & extension.bit).any() ? " (certain to run)" : "")
             << (allowed ? " (allowed)" : "") << '\n';
      }
      if (shown < extension.uses.size())
        out_ << "    and " << extension.uses.size() - shown << " more\n";
    }
    if (!exempt.empty()) out_ << "  Exempt from --cpu: " << absl::StrJoin(exempt, ", ") << '\n';
  }

  void Caveats(const Code& code) {
    std::set<std::string> seen;
    std::vector<std::string> cpus;
    for (const Variant& variant : code.variants) {
      if (seen.insert(variant.cpu).second) cpus.push_back(variant.cpu);
    }
    if (!cpus.empty())
      out_ << "  Variants, each checked against its own gate: " << Words(cpus) << '\n';
    if (code.has_cpuid || code.has_ifunc) {
      out_ << "  It holds " << (code.has_cpuid ? "CPUID" : "")
           << (code.has_cpuid && code.has_ifunc ? " and " : "") << (code.has_ifunc ? "IFUNC" : "")
           << " code, so it may choose code at run time.\n";
    }
    out_ << "  "
         << (code.unexamined_bytes > 0
                 ? Unexamined(code.bytes, code.unexamined_bytes)
                 : absl::StrCat("All ", code.bytes, " bytes of code were examined."))
         << '\n';
  }

  const Limits& limits_;
  const TextStyle style_;
  std::ostream& out_;
  bool cut_ = false;
};

}  // namespace

void WriteText(const Survey& survey, const Limits& limits, const Verdict& verdict, TextStyle style,
               std::ostream& out) {
  if (!verdict.files.empty()) TextWriter(limits, style, out).Write(survey, verdict);
}

}  // namespace marchkit::audit
