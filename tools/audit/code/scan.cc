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

Scan ScanFunction(Bytes code) {
  Scan scan;
  while (const std::optional<Instruction> instruction = Decode(code, 0)) {
    scan.needs |= instruction->needs;
    scan.has_cpuid |= instruction->kind == Kind::kCpuid;
    ++scan.instructions;
    code.remove_prefix(instruction->length);
  }
  scan.undecoded_bytes = code.size();
  return scan;
}

}  // namespace

std::vector<Scan> ScanFunctions(const CodeMap& map, const Progress& progress) {
  std::vector<Scan> scans(map.functions.size());
  std::atomic<size_t> next = 0;
  const auto work = [&](const Progress& report) {
    for (size_t first = 0; (first = next.fetch_add(kBatch)) < scans.size();) {
      for (size_t i = first; i < std::min(first + kBatch, scans.size()); ++i) {
        scans[i] = ScanFunction(map.functions[i].code);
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
