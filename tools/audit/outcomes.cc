#include "tools/audit/outcomes.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "toolchain/support/text.h"

namespace marchkit::audit {
namespace {

using Kind = Refusal::Kind;

struct Outcome {
  std::string limit;
  std::string needs;
  std::set<std::string> unchecked;
  const char* verb = "needs";
};

void Write(const Outcome& outcome, const Limits& limits, TextFormat& text, std::ostream& out) {
  const bool passes =
      outcome.needs.empty() && (outcome.unchecked.empty() || limits.trust_unchecked);
  out << (passes ? text.Paint(kGreen, "PASS") : text.Paint(kRed, "FAIL")) << ' ' << outcome.limit;
  if (!outcome.needs.empty()) out << ": " << outcome.verb << ' ' << outcome.needs;
  if (!outcome.unchecked.empty()) {
    out << (outcome.needs.empty() ? ": " : "; ")
        << (limits.trust_unchecked ? "on trust for " : "not checked for ")
        << Join(outcome.unchecked, " and ");
  }
  out << '\n';
}

Outcome OfCpu(const CpuLimit& cpu, const Limits& limits, const Verdict& verdict) {
  Outcome outcome = {
      Cat("--cpu=", cpu.name, limits.trust_dispatch ? " --trust-dispatch" : ""), "", {}};
  Extensions too_new;
  for (const FileVerdict& file : verdict.files) {
    too_new |= file.too_new;
    for (const Unchecked& unchecked : file.unchecked) outcome.unchecked.insert(unchecked.reason);
  }
  outcome.needs = Join(NamesOf(too_new), ", ");
  if ((too_new & verdict.unguarded).none()) outcome.verb = "may use";
  return outcome;
}

Outcome OfAbi(std::string limit, const Abi* abi, const WheelTag* tag,
              std::span<const FileVerdict> files, TextFormat& text) {
  Outcome outcome = {std::move(limit), "", {}};
  std::set<std::pair<Kind, std::string>> breaches;
  for (const FileVerdict& file : files) {
    if (std::ranges::count(file.wrong_tags, tag) > 0)
      breaches.emplace(Kind::kLoader, "Linux on " + file.facts->machine);
    if (abi == nullptr || (file.held_to & abi->bit()).none()) continue;
    for (const Refusal& refusal : file.refusals) {
      if ((refusal.abis & abi->bit()).any()) breaches.emplace(refusal.kind, refusal.subject);
    }
    for (const Unchecked& unchecked : file.unchecked) {
      if (unchecked.of_abi) outcome.unchecked.insert(unchecked.reason);
    }
  }
  std::vector<std::string> subjects;
  for (const auto& [kind, subject] : breaches) subjects.push_back(subject);
  outcome.needs = text.Words(subjects);
  return outcome;
}

std::string_view AdviceFor(Kind kind) {
  switch (kind) {
    case Kind::kVersion:
    case Kind::kSymbol:
      return "Build the file, and all that is linked into it, against the older system's "
             "libraries, or promise a newer system.";
    case Kind::kShipped:
      return "Ship the very library that the file was linked against.";
    case Kind::kLibrary:
      return "Ship the library where a RUNPATH with $ORIGIN finds it, or link it statically. If "
             "the host process loads it, name it with --provided.";
    case Kind::kUndefined:
      return "Link the library that defines the symbols. If the host process does, name them with "
             "--provided.";
    case Kind::kLoader:
      break;
  }
  return "Link the file again. Its section below says what the loader refuses.";
}

}  // namespace

void WriteOutcomes(const Survey& survey, const Limits& limits, const Verdict& verdict,
                   TextFormat& text, std::ostream& out) {
  if (limits.cpu) {
    const Outcome outcome = OfCpu(*limits.cpu, limits, verdict);
    const auto has_code = [](const FileVerdict& file) {
      return file.facts->code && file.facts->code->instructions > 0;
    };
    if (outcome.needs.empty() && outcome.unchecked.empty() &&
        std::ranges::none_of(verdict.files, has_code)) {
      out << text.Paint(kYellow, "NOT CHECKED") << " --cpu=" << limits.cpu->name << ": there is no "
          << limits.cpu->architecture->title << " code\n";
    } else {
      Write(outcome, limits, text, out);
    }
  }
  for (const Abi* abi : limits.abis) {
    Write(OfAbi("--abi=" + abi->name, abi, nullptr, verdict.files, text), limits, text, out);
  }
  for (const Wheel& wheel : survey.wheels) {
    const auto files = std::span(verdict.files).subspan(wheel.begin, wheel.end - wheel.begin);
    const std::string of = survey.wheels.size() > 1
                               ? " of " + std::filesystem::path(wheel.path).filename().string()
                               : "";
    for (const WheelTag& tag : wheel.tags) {
      if (!files.empty())
        Write(OfAbi(Printable(Cat("tag ", tag.name, of)), tag.abi, &tag, files, text), limits, text,
              out);
    }
  }
}

void WriteAdvice(const Limits& limits, const Verdict& verdict, TextFormat& text,
                 std::ostream& out) {
  std::vector<std::string_view> steps;
  const auto add = [&](std::string_view step) {
    if (std::ranges::count(steps, step) == 0) steps.push_back(step);
  };
  for (const FileVerdict& file : verdict.files) {
    if ((file.too_new & file.unguarded).any()) {
      add("Build the code below for the older CPU, or run it only after a check of the CPU. If a "
          "check is there and is not seen, name the functions with --allow.");
    } else if (file.too_new.any() && !limits.trust_dispatch) {
      add("Some files check the CPU before they use what fails. Pass --trust-dispatch to rely on "
          "that.");
    }
    for (const Refusal& refusal : file.refusals) {
      if (file.Fails(refusal)) add(AdviceFor(refusal.kind));
    }
    if (!file.wrong_tags.empty())
      add("Give the wheel the tag of the platform that its files are for.");
    if (file.fails_unchecked) {
      const bool is_foreign =
          limits.cpu && file.facts->code && !file.IsOf(*limits.cpu->architecture);
      add(is_foreign
              ? "Audit each architecture's files by themselves, with a --cpu of their own."
              : "Check what was not checked in another way, and then pass --trust-unchecked.");
    }
  }
  for (const std::string_view step : steps)
    out << text.Paint(kBold, "To do:") << ' ' << step << '\n';
}

}  // namespace marchkit::audit
