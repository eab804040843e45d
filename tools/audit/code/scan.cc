#include "tools/audit/code/scan.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>
#include <utility>

namespace marchkit::audit {
namespace {

// Less code than this is not worth a thread.
constexpr uint64_t kBytesPerThread = 64 * 1024;
constexpr size_t kBatch = 32;
// Code that one round finds may lead to more.
constexpr int kMostRounds = 8;

class Scanner {
 public:
  Scanner(const ElfFile& file, const Pointers& pointers, const CodeMap& map)
      : file_(file), pointers_(pointers), map_(map) {}

  Scans Run(const Progress& progress) {
    scans_.functions.resize(map_.functions.size());
    std::vector<size_t> pending(map_.functions.size());
    std::iota(pending.begin(), pending.end(), 0);
    ScanAll(pending, progress);
    for (int round = 0;
         round < kMostRounds && !(pending = GatherHints(pending, round == 0)).empty(); ++round)
      ScanAll(pending, {});
    return std::move(scans_);
  }

 private:
  void ScanAll(const std::vector<size_t>& pending, const Progress& progress) {
    std::atomic<size_t> next = 0;
    const auto work = [&](const Progress& report) {
      Walk walk;
      std::vector<Reference> references;
      for (size_t first = 0; (first = next.fetch_add(kBatch)) < pending.size();) {
        for (size_t i = first; i < std::min(first + kBatch, pending.size()); ++i) {
          scans_.functions[pending[i]] = ScanOne(map_.functions[pending[i]], walk, references);
        }
        if (report) report(static_cast<double>(first) / static_cast<double>(pending.size()));
      }
    };
    const uint64_t threads =
        std::min<uint64_t>(std::thread::hardware_concurrency(), map_.total_bytes / kBytesPerThread);
    std::vector<std::jthread> helpers;
    for (uint64_t i = 1; i < threads; ++i) helpers.emplace_back(work, Progress());
    work(progress);
  }

  Scan ScanOne(const Function& function, Walk& walk, std::vector<Reference>& references) const {
    WalkFunction(file_, function, scans_.hints, walk);
    Scan scan;
    scan.instructions = walk.steps.size();
    scan.skipped_bytes = walk.skipped_bytes;
    scan.undecoded = walk.undecoded;
    scan.has_doubts = walk.has_doubts;
    references.clear();
    const auto add = [&](uint64_t address, Reference::How how) {
      if (address != 0 && !function.Holds(address)) references.push_back({address, how});
    };
    for (const Step& step : walk.steps) {
      const Instruction& instruction = step.instruction;
      scan.needs |= instruction.needs;
      scan.has_cpuid |= instruction.kind == Kind::kCpuid;
      if (instruction.kind == Kind::kPadding) continue;
      add(instruction.target, Reference::kCalls);
      add(instruction.memory,
          instruction.kind == Kind::kAddress ? Reference::kTakes : Reference::kLoads);
      for (const uint64_t number : {instruction.immediate, instruction.displacement}) {
        if (pointers_.IsAbsolute(number)) add(number, Reference::kTakes);
      }
      if (function.Holds(step.end()) || !instruction.goes_on()) continue;
      if (instruction.kind != Kind::kCall) {
        add(step.end(), Reference::kCalls);
      } else if (function.bounds == Bounds::kStated) {
        scan.last_call = pointers_.CalleeOf(instruction);
      }
    }
    std::ranges::sort(references, {}, [](Reference reference) {
      return uint64_t{reference.address} << 2 | reference.how;
    });
    scan.references.assign(references.begin(), std::ranges::unique(references).begin());
    for (Reference& reference : scan.references) {
      if (reference.how == Reference::kCalls)
        reference.address = pointers_.Callee(reference.address);
    }
    return scan;
  }

  // Returns the functions in doubt that the ones just scanned say something new of.
  std::vector<size_t> GatherHints(const std::vector<size_t>& scanned, bool is_first) {
    std::vector<size_t> doubtful, pending;
    for (size_t i = 0; i < map_.functions.size(); ++i) {
      if (scans_.functions[i].has_doubts) doubtful.push_back(i);
    }
    if (doubtful.empty() || file_.type == ET_REL) return {};
    Hints& hints = scans_.hints;
    std::vector<uint64_t>* const lists[] = {&hints.called, &hints.taken, &hints.loaded};
    std::vector<Reference> found;
    const auto add = [&](Reference reference) {
      const auto after =
          std::ranges::upper_bound(doubtful, uint64_t{reference.address}, {},
                                   [&](size_t i) { return map_.functions[i].address; });
      if (after == doubtful.begin()) return;
      const Function& function = map_.functions[after[-1]];
      const bool is_entry =
          reference.address == function.address && function.bounds == Bounds::kStated;
      if (!function.Holds(reference.address) || is_entry ||
          std::ranges::binary_search(*lists[reference.how], uint64_t{reference.address}))
        return;
      found.push_back(reference);
      pending.push_back(after[-1]);
    };
    for (const size_t i : scanned) {
      // What was guessed to be a jump may be data.
      const bool is_sure =
          map_.functions[i].bounds == Bounds::kStated && !scans_.functions[i].has_doubts;
      for (const Reference reference : scans_.functions[i].references) {
        add(reference.how == Reference::kCalls && !is_sure
                ? Reference{reference.address, Reference::kTakes}
                : reference);
      }
    }
    if (is_first) {
      add({file_.entry, Reference::kCalls});
      for (const Pointer& pointer : pointers_.all()) add({pointer.target, Reference::kTakes});
    }
    for (const Reference reference : found) lists[reference.how]->push_back(reference.address);
    for (std::vector<uint64_t>* list : lists) std::ranges::sort(*list);
    std::ranges::sort(pending);
    pending.erase(std::ranges::unique(pending).begin(), pending.end());
    return pending;
  }

  const ElfFile& file_;
  const Pointers& pointers_;
  const CodeMap& map_;
  Scans scans_;
};

}  // namespace

Scans ScanFunctions(const ElfFile& file, const Pointers& pointers, const CodeMap& map,
                    const Progress& progress) {
  return Scanner(file, pointers, map).Run(progress);
}

}  // namespace marchkit::audit
