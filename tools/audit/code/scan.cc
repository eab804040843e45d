#include "tools/audit/code/scan.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <thread>

#include "tools/audit/code/decoder.h"

namespace marchkit::audit {
namespace {

// Less code than this is not worth a thread.
constexpr uint64_t kBytesPerThread = 64 * 1024;
constexpr size_t kBatch = 32;

// After bytes that it cannot decode, this goes on where an earlier branch leads.
Scan ScanFunction(Bytes code, std::vector<uint64_t>& targets) {
  Scan scan;
  targets.clear();
  for (uint64_t offset = 0; offset < code.size();) {
    if (const std::optional<Instruction> instruction = Decode(code.substr(offset), offset)) {
      scan.needs |= instruction->needs;
      scan.has_cpuid |= instruction->kind == Kind::kCpuid;
      ++scan.instructions;
      offset += instruction->length;
      if (instruction->target > offset && instruction->target < code.size()) {
        targets.push_back(instruction->target);
        std::ranges::push_heap(targets, std::greater());
      }
      continue;
    }
    while (!targets.empty() && targets.front() <= offset) {
      std::ranges::pop_heap(targets, std::greater());
      targets.pop_back();
    }
    const uint64_t next = targets.empty() ? code.size() : targets.front();
    scan.undecoded_bytes += next - offset;
    offset = next;
  }
  return scan;
}

}  // namespace

std::vector<Scan> ScanFunctions(const CodeMap& map, const Progress& progress) {
  std::vector<Scan> scans(map.functions.size());
  std::atomic<size_t> next = 0;
  const auto work = [&](const Progress& report) {
    std::vector<uint64_t> targets;
    for (size_t first = 0; (first = next.fetch_add(kBatch)) < scans.size();) {
      for (size_t i = first; i < std::min(first + kBatch, scans.size()); ++i) {
        scans[i] = ScanFunction(map.functions[i].code, targets);
      }
      if (report) report(static_cast<double>(first) / static_cast<double>(scans.size()));
    }
  };
  {
    const uint64_t threads =
        std::min<uint64_t>(std::thread::hardware_concurrency(), map.total_bytes / kBytesPerThread);
    std::vector<std::jthread> helpers;
    for (uint64_t i = 1; i < threads; ++i) helpers.emplace_back(work, Progress());
    work(progress);
  }
  return scans;
}

}  // namespace marchkit::audit
