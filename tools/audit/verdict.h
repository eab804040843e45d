// Judges the facts: where the files run, and which limits they break.

#ifndef MARCHKIT_TOOLS_AUDIT_VERDICT_H_
#define MARCHKIT_TOOLS_AUDIT_VERDICT_H_

#include <algorithm>
#include <string>
#include <vector>

#include "tools/audit/binding.h"
#include "tools/audit/facts.h"
#include "tools/audit/gpu_verdict.h"
#include "tools/audit/limits.h"

namespace marchkit::audit {

struct JudgedUse {
  const Use* use;
  bool allowed = false;
};

// One extension, and the functions that use it: those certain to run first, then the others that no
// check guards, and the allowed ones last.
struct JudgedExtension {
  std::string name;
  bool exempt = false;
  bool needed = false;  // Whether some function that is not allowed uses it without a check.
  bool fails = false;
  Extensions bit;
  std::vector<JudgedUse> uses;
};

struct JudgedVersion {
  const Version* version;
  bool sets_floor = false;  // The highest of its family, or unknown.
  bool fails = false;
  std::vector<std::string> lost;  // The distributions that lack it.
};

struct JudgedLibrary {
  const Library* library;
  bool promised = false;  // By the ABIs that the file is held to or, without any, by `baseline`.
  bool provided = false;
};

// A limit that was asked for, and that a file could not be held to.
struct Unchecked {
  std::string reason;
  bool of_cpu = false, of_abi = false;
};

struct FileVerdict {
  const Facts* facts;
  std::vector<JudgedVersion> versions;
  std::vector<JudgedLibrary> libraries;
  std::vector<JudgedExtension> extensions;
  Extensions gate;  // What is checked for before the file is loaded.
  // What the code and the demands need, without the gate and what is exempt or allowed.
  Extensions needs;
  Extensions unguarded;  // Those of `needs` that no check of the CPU stands before.
  Extensions too_new;    // What the limit's CPU lacks: of `needs`, or of `unguarded` on trust.
  AbiSet held_to;        // By the limits, and by its wheel's tags.
  std::vector<Refusal> refusals;
  std::vector<const WheelTag*> wrong_tags;  // Those that are for another platform.
  std::vector<Unchecked> unchecked;
  bool fails_unchecked = false;
  std::vector<Gaps> gaps;
  std::vector<Warning> warnings;

  bool Fails(const Refusal& refusal) const { return (refusal.abis & held_to).any(); }
  // Without a limit, a report leaves out what concerns only policies.
  bool Shows(const Refusal& refusal) const {
    return (refusal.abis & (held_to.any() ? held_to : AbisWhere([](const Abi& abi) {
              return abi.is_distribution();
            })))
        .any();
  }
  bool breaks_abi() const {
    return !wrong_tags.empty() ||
           std::ranges::any_of(refusals, [&](const Refusal& refusal) { return Fails(refusal); });
  }
  bool ok() const {
    return too_new.none() && !breaks_abi() && !fails_unchecked &&
           std::ranges::none_of(gaps, &Gaps::fails);
  }
  bool IsOf(const Architecture& architecture) const {
    return facts->code && facts->code->architecture == &architecture;
  }
};

// The known CPUs that have some features.
struct Cpus {
  std::vector<std::string> all;
  std::vector<std::string> oldest;         // Of those, each vendor's least.
  std::vector<std::string> later_without;  // Those that follow one of them, and lack a feature.
};

// It points into the survey.
struct Verdict {
  // What `needs` and the CPUs are for: that of --cpu, or else the first that some file has code
  // for.
  const Architecture* architecture = nullptr;
  std::vector<FileVerdict> files;
  Extensions needs, unguarded;
  Cpus cpus;            // Those that run all the code.
  Cpus unguarded_cpus;  // Those that run what no check guards.
  // Those whose loader takes every file. A distribution may lack what can be installed there.
  std::vector<const Abi*> abis;
  std::string glibc;  // The highest version that is needed, if any.
  GpuVerdict gpus;
  std::vector<std::string> unused_patterns;

  bool ok() const;
};

Verdict Judge(const Survey& survey, const Limits& limits);

}  // namespace marchkit::audit

#endif  // MARCHKIT_TOOLS_AUDIT_VERDICT_H_
