#include "tools/audit/file_report.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "toolchain/support/text.h"
#include "tools/audit/gpu_report.h"

namespace marchkit::audit {
namespace {

constexpr size_t kMostFunctions = 3;
constexpr size_t kMostLines = 8;

class FileWriter {
 public:
  FileWriter(const Limits& limits, TextFormat& text, std::ostream& out)
      : limits_(limits), text_(text), out_(out) {}

  void Write(const FileVerdict& file) {
    const Facts& facts = *file.facts;
    out_ << '\n'
         << text_.Paint(kBold, Printable(facts.path)) << ": " << facts.machine << ' ' << facts.kind
         << '\n';
    Loading(file);
    if (file.gate.any()) {
      out_ << "  It is loaded only after a check for " << text_.Words(NamesOf(file.gate)) << ".\n";
    }
    for (const Demand& demand : facts.demands) {
      out_ << "  "
           << (demand.by == "guard" ? "Its start-up guard" : "The loader of glibc 2.33 and later")
           << " refuses a CPU without the features of " << Printable(demand.cpu) << '.'
           << text_.Mark((demand.needs & file.too_new).any()) << '\n';
    }
    Features(file);
    if (facts.code) {
      Caveats(*facts.code);
    } else if (!limits_.skip_cpu && !limits_.cpu) {
      out_ << "  Its instructions were not checked: only those of x86-64 and Arm are.\n";
    }
    WriteModules(file, text_, out_);
    if (!facts.string_abis.empty()) {
      out_ << "  String ABI of its interface: " << Join(facts.string_abis, " and ") << '\n';
    }
    for (const Warning& warning : file.warnings) {
      out_ << "  " << text_.Paint(kYellow, "Warning:") << ' ' << Printable(warning.message) << '\n';
    }
  }

 private:
  void Loading(const FileVerdict& file) {
    for (const JudgedVersion& judged : file.versions) {
      if (!judged.sets_floor && !judged.fails) continue;
      const Version& version = *judged.version;
      out_ << "  " << Printable(version.name) << text_.Mark(judged.fails) << ": "
           << (version.symbols.empty() ? "asked of " + Printable(version.library) + " by no symbol"
                                       : text_.Words(version.symbols))
           << '\n';
      if (!judged.lost.empty()) out_ << "    Rules out " << text_.Words(judged.lost) << '\n';
    }
    for (const WheelTag* tag : file.wrong_tags) {
      out_ << "  It is not for its wheel's tag " << Printable(tag->name) << '.' << text_.Mark(true)
           << '\n';
    }
    std::map<std::pair<Refusal::Kind, bool>, std::vector<std::string>> symbols;
    std::vector<std::string> unpromised;
    size_t lines = 0;
    for (const Refusal& refusal : file.refusals) {
      if (!file.Shows(refusal) || refusal.kind == Refusal::Kind::kVersion) continue;
      if (refusal.kind == Refusal::Kind::kSymbol || refusal.kind == Refusal::Kind::kUndefined) {
        symbols[{refusal.kind, file.Fails(refusal)}].push_back(refusal.subject);
      } else if (refusal.kind == Refusal::Kind::kLibrary && file.held_to.none()) {
        unpromised.push_back(refusal.subject);
      } else if (++lines; text_.Shown(lines, kMostLines) == lines) {
        out_ << "  "
             << Printable(refusal.message.empty() ? Missing(file, refusal) : refusal.message)
             << text_.Mark(file.Fails(refusal)) << '\n';
      }
    }
    if (!unpromised.empty())
      out_ << "  Libraries that a system may lack: " << text_.Words(unpromised) << '\n';
    for (const auto& [key, names] : symbols) {
      out_ << (key.first == Refusal::Kind::kSymbol
                   ? "  Symbols that the system's libraries may lack"
                   : "  Symbols that none of its libraries defines")
           << text_.Mark(key.second) << ": " << text_.Words(names) << '\n';
    }
    std::vector<std::string> shipped;
    for (const Library& library : file.facts->linking.libraries) {
      if (!library.shipped_as.empty()) shipped.push_back(library.shipped_as);
    }
    const size_t shown = text_.Shown(shipped.size(), kMostFunctions);
    for (size_t i = 0; i < shown; ++i) out_ << "  Ships with " << Printable(shipped[i]) << '\n';
    if (shown < shipped.size()) out_ << "  Ships with " << shipped.size() - shown << " more\n";
  }

  static std::string Missing(const FileVerdict& file, const Refusal& refusal) {
    std::vector<std::string> abis;
    for (const Abi& abi : Abis()) {
      if ((refusal.abis & file.held_to & abi.bit()).any()) abis.push_back(abi.name);
    }
    const std::string& outside =
        std::ranges::find(file.facts->linking.libraries, refusal.subject, &Library::name)->outside;
    return Cat("Needs ", refusal.subject, ", which ", Join(abis, " and "),
               abis.size() > 1 ? " do" : " does", " not promise.",
               outside.empty()
                   ? ""
                   : Cat(" Here it is ", outside,
                         ", which lies outside what is audited, or behind an absolute link."));
  }

  // A feature that fails, or that the file needs, gets a list of functions. The others get a line.
  void Features(const FileVerdict& file) {
    std::vector<std::string> exempt, guarded;
    std::map<Guard, std::set<const Use*>> evidence;
    for (const JudgedExtension& extension : file.extensions) {
      const bool is_quiet = !text_.all() && !extension.fails && !extension.needed;
      if (is_quiet && extension.exempt) {
        exempt.push_back(extension.name);
      } else if (is_quiet && !extension.uses.back().allowed) {
        guarded.push_back(extension.name);
        for (const JudgedUse& judged : extension.uses)
          evidence[judged.use->guard].insert(judged.use);
      } else {
        Functions(extension);
      }
    }
    if (!guarded.empty()) out_ << "  May use " << Join(guarded, ", ") << ":\n";
    for (const auto& [guard, uses] : evidence) {
      out_ << "    " << Count(uses.size(), "function") << ' ' << Evidence(guard) << ", such as "
           << text_.Name(DisplayName(**uses.begin())) << '\n';
    }
    if (!exempt.empty()) out_ << "  Exempt from --cpu: " << Join(exempt, ", ") << '\n';
  }

  static const char* Evidence(Guard guard) {
    constexpr const char* kPhrases[] = {
        "without a check",           "behind a branch on the CPU",
        "chosen by an IFUNC",        "behind a pointer that a CPU check sets",
        "whose caller has to check", "that nothing refers to"};
    return kPhrases[static_cast<size_t>(guard)];
  }

  void Functions(const JudgedExtension& extension) {
    const auto exempted = std::ranges::count(extension.uses, true, &JudgedUse::allowed);
    out_ << "  " << extension.name << (extension.exempt ? " (never fails)" : "")
         << text_.Mark(extension.fails) << " in " << Count(extension.uses.size(), "function")
         << (exempted > 0 ? Cat(", ", exempted, " allowed") : "") << ":\n";
    const size_t shown = text_.Shown(extension.uses.size(), kMostFunctions);
    for (size_t i = 0; i < shown; ++i) {
      const auto& [use, allowed] = extension.uses[i];
      out_ << "    " << text_.Name(DisplayName(*use))
           << (use->member.empty() ? "" : " in " + Printable(use->member))
           << ((use->certain & extension.bit).any() ? " (certain to run)" : "")
           << ((use->unguarded & extension.bit).none() && !extension.exempt
                   ? Cat(" (", Evidence(use->guard), ")")
                   : "")
           << (allowed ? " (allowed)" : "") << '\n';
    }
    if (shown < extension.uses.size())
      out_ << "    and " << extension.uses.size() - shown << " more\n";
  }

  void Caveats(const Code& code) {
    std::set<std::string> seen;
    std::vector<std::string> cpus;
    for (const Variant& variant : code.variants) {
      if (seen.insert(variant.cpu).second) cpus.push_back(variant.cpu);
    }
    if (!cpus.empty())
      out_ << "  Variants, each checked against its own gate: " << text_.Words(cpus) << '\n';
    out_ << "  "
         << (code.unexamined_bytes > 0 ? Unexamined(code.bytes, code.unexamined_bytes)
                                       : Cat("All ", code.bytes, " bytes of code were examined."))
         << '\n';
  }

  const Limits& limits_;
  TextFormat& text_;
  std::ostream& out_;
};

}  // namespace

void WriteFileReport(const FileVerdict& file, const Limits& limits, TextFormat& text,
                     std::ostream& out) {
  FileWriter(limits, text, out).Write(file);
}

}  // namespace marchkit::audit
