// The text report's summary of all the files.

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "toolchain/support/text.h"
#include "tools/audit/file_report.h"
#include "tools/audit/gpu_report.h"
#include "tools/audit/outcomes.h"
#include "tools/audit/report.h"
#include "tools/audit/text_format.h"

namespace marchkit::audit {
namespace {

constexpr size_t kMostFiles = 10;
constexpr size_t kSomeFiles = 5;
constexpr size_t kFewFiles = 3;

// Returns the first of each distribution's releases, or the first policy of each kind.
std::vector<std::string> Oldest(const std::vector<const Abi*>& abis, bool distributions) {
  std::vector<std::string> names;
  std::set<std::string> families;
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
      : limits_(limits), text_(style), out_(out) {}

  void Write(const Survey& survey, const Verdict& verdict) {
    Systems(verdict);
    Cpus(verdict);
    WriteGpuSummary(verdict, text_, out_);
    Outcomes(survey, verdict);
    if (verdict.files.size() > 1 || survey.passed_over > 0) {
      out_ << "Audited " << Count(verdict.files.size(), "file")
           << (survey.passed_over > 0 ? ", and passed over " + Count(survey.passed_over, "other")
                                      : "")
           << ".\n";
    }
    for (const std::string& pattern : verdict.unused_patterns) {
      out_ << text_.Paint(kYellow, "Warning:") << " the pattern '" << Printable(pattern)
           << "' matches no " << Join(Allowable(), ", and no ") << ".\n";
    }

    std::vector<const FileVerdict*> files;
    for (const FileVerdict& file : verdict.files) files.push_back(&file);
    std::ranges::stable_sort(files, {}, [](const FileVerdict* file) {
      return std::tuple(file->ok(), file->warnings.empty(), file->facts->modules.empty(),
                        file->unguarded.none(), file->needs.none());
    });
    // Of many files, those that pass get little room.
    const size_t failing =
        std::ranges::count_if(files, [](const FileVerdict* file) { return !file->ok(); });
    const size_t shown = text_.Shown(files.size(), files.size() > kMostFiles
                                                       ? std::clamp(failing, kFewFiles, kSomeFiles)
                                                       : kMostFiles);
    for (size_t i = 0; i < shown; ++i) WriteFileReport(*files[i], limits_, text_, out_);
    if (shown < files.size()) out_ << "\nand " << Count(files.size() - shown, "more file") << '\n';
    if (text_.has_cut()) out_ << "\nSome lists are cut short; --all shows them whole.\n";
  }

 private:
  // Returns what a pattern could have matched in this audit.
  std::vector<std::string_view> Allowable() const {
    std::vector<std::string_view> kinds;
    if (!limits_.skip_cpu) kinds.emplace_back("function that needs a CPU feature");
    if (limits_.skip_cpu || !limits_.gpus.empty()) kinds.emplace_back("module that lacks a GPU");
    return kinds;
  }

  void Systems(const Verdict& verdict) {
    out_ << text_.Paint(kBold, "Systems:") << ' ';
    if (std::ranges::none_of(verdict.files,
                             [](const auto& file) { return file.facts->linked(); })) {
      out_ << "not decided until this is linked.\n";
      return;
    }
    const std::vector<std::string> distributions = Oldest(verdict.abis, true);
    const std::vector<std::string> policies = Oldest(verdict.abis, false);
    const bool needs_musl = std::ranges::any_of(verdict.files, [](const FileVerdict& file) {
      return std::ranges::any_of(file.facts->linking.libraries, IsMusl, &Library::name);
    });
    out_ << (needs_musl              ? "needs musl"
             : verdict.glibc.empty() ? "no glibc version is needed"
                                     : "glibc " + verdict.glibc + " or later")
         << (policies.empty() ? "" : "; within " + Join(policies, " and ")) << ".\n"
         << "  Oldest distributions: "
         << (distributions.empty() ? "none that is known" : Join(distributions, ", ")) << '\n';
    std::set<std::string> others;
    for (const FileVerdict& file : verdict.files) {
      for (const Refusal& refusal : file.refusals) {
        if (refusal.can_be_supplied() && file.Shows(refusal)) others.insert(refusal.subject);
      }
    }
    if (!others.empty())
      out_ << "  Provided that it has: " << text_.Words({others.begin(), others.end()}) << '\n';
  }

  void Cpus(const Verdict& verdict) {
    uint64_t bytes = 0, unexamined = 0, checked = 0;
    for (const FileVerdict& file : verdict.files) {
      const std::optional<Code>& code = file.facts->code;
      if (!code || !file.IsOf(*verdict.architecture)) continue;
      ++checked;
      bytes += code->bytes;
      unexamined += code->unexamined_bytes;
    }
    out_ << text_.Paint(kBold, "CPUs:") << ' ';
    if (checked == 0) {
      out_ << "instructions were not checked, "
           << (limits_.skip_cpu ? "as --skip-cpu asks"
                                : "since this is neither x86-64 nor Arm code")
           << ".\n";
      return;
    }
    const auto is_partial = [](const FileVerdict& file) {
      return (file.facts->code && file.facts->code->reaches_undecoded) ||
             std::ranges::any_of(file.warnings, [](const Warning& warning) {
               return HasField("packed bytecode", warning.id);
             });
    };
    if (std::ranges::any_of(verdict.files, is_partial))
      out_ << "not known, since some code was not examined. For the rest: ";
    CpusNeeded(verdict);
    if (unexamined > bytes / 100) out_ << "  " << Unexamined(bytes, unexamined) << '\n';
    if (checked < verdict.files.size()) {
      out_ << "  This leaves out " << Count(verdict.files.size() - checked, "file")
           << " for another architecture.\n";
    }
  }

  void CpusNeeded(const Verdict& verdict) {
    const audit::Cpus& cpus = verdict.unguarded_cpus;
    const std::vector<std::string> needed = NamesOf(verdict.unguarded),
                                   more = NamesOf(verdict.needs & ~verdict.unguarded);
    if (needed.empty()) {
      out_ << "any " << verdict.architecture->cpus[0].name
           << (more.empty() ? ".\n" : "; may use more.\n");
    } else if (cpus.all.empty()) {
      out_ << "no known CPU has every feature that is needed.\n";
    } else {
      std::vector<std::string> exceptions = cpus.later_without;
      if (std::ranges::any_of(needed, [](const std::string& name) {
            return name.starts_with("avx512") || name.starts_with("amx");
          })) {
        exceptions.emplace_back("Intel's desktop and laptop CPUs from Alder Lake on");
      }
      out_ << Join(cpus.oldest, ", ") << ", and later ones"
           << (exceptions.empty() ? "" : " except " + Join(exceptions, ", ")) << ".\n";
    }
    if (!needed.empty()) out_ << "  Needs " << Join(needed, ", ") << '\n';
    if (!more.empty()) out_ << "  May use, after a check of the CPU: " << text_.Words(more) << '\n';
  }

  void Outcomes(const Survey& survey, const Verdict& verdict) {
    WriteOutcomes(survey, limits_, verdict, text_, out_);
    WriteGpuOutcomes(verdict.gpus, text_, out_);
    if (!survey.problems.empty()) {
      out_ << text_.Paint(kRed, "ERROR") << ": this leaves out "
           << Count(survey.problems.size(), "path") << " that could not be read\n";
    }
    WriteAdvice(limits_, verdict, text_, out_);
  }

  const Limits& limits_;
  TextFormat text_;
  std::ostream& out_;
};

}  // namespace

void WriteText(const Survey& survey, const Limits& limits, const Verdict& verdict, TextStyle style,
               std::ostream& out) {
  if (!verdict.files.empty()) TextWriter(limits, style, out).Write(survey, verdict);
}

}  // namespace marchkit::audit
