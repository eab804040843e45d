// Times each kernel of libmarchkit.so as its x86-64 and its haswell variant, in one
// process, and prints their ratio.

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "benchmark/benchmark.h"
#include "core/benchmarks/library.h"
#include "core/marchkit.h"
#include "toolchain/runtime/cpu_models.h"

namespace {

constexpr size_t kElements = 4096;
constexpr const char* kCpus[] = {"x86-64", "haswell"};
constexpr std::pair<marchkit_type, const char*> kTypes[] = {
    {MARCHKIT_F16, "f16"}, {MARCHKIT_BF16, "bf16"}, {MARCHKIT_F32, "f32"}};
constexpr std::pair<marchkit_op, const char*> kOps[] = {{MARCHKIT_SUM, "sum"},
                                                        {MARCHKIT_PRODUCT, "product"},
                                                        {MARCHKIT_MIN, "min"},
                                                        {MARCHKIT_MAX, "max"}};

using marchkit::benchmarks::Library;

// A library makes its choice of variant when it is loaded.
Library Load(const std::string& cpu) {
  setenv("MARCHKIT_CPU", cpu.c_str(), 1);
  return {"core/benchmarks/" + cpu + "/libmarchkit.so"};
}

struct alignas(64) Buffers {
  float a[kElements], b[kElements], out[kElements];
};

// Registers a kernel whose inputs are normally distributed numbers of a type.
void Add(const std::string& name, const Library& library, marchkit_type type,
         const std::function<void(Buffers&)>& kernel) {
  benchmark::RegisterBenchmark(
      name,
      [=](benchmark::State& state) {
        const auto buffers = std::make_unique<Buffers>();
        std::mt19937 random(1);
        for (float* input : {buffers->a, buffers->b}) {
          std::ranges::generate(buffers->out,
                                [&] { return std::normal_distribution<float>()(random); });
          library.convert(type, input, MARCHKIT_F32, buffers->out, kElements);
        }
        while (state.KeepRunning()) kernel(*buffers);
      })
      ->MinTime(0.001)
      ->Repetitions(150);
}

void AddKernels(const std::string& cpu) {
  const Library library = Load(cpu);
  for (const auto& [type, type_name] : kTypes) {
    for (const auto& [op, op_name] : kOps) {
      Add(cpu + ":" + type_name + " " + op_name, library, type, [=](Buffers& buffers) {
        const void* inputs[] = {buffers.a, buffers.b};
        library.reduce(op, type, buffers.out, inputs, 2, kElements);
      });
    }
    const std::string prefix = cpu + ":" + type_name;
    Add(prefix + " scale", library, type,
        [=](Buffers& buffers) { library.scale(type, buffers.out, buffers.a, 0.3, kElements); });
    Add(prefix + " scaled_add", library, type, [=](Buffers& buffers) {
      library.scaled_add(type, buffers.out, 0.3, buffers.a, 0.7, buffers.b, kElements);
    });
    Add(prefix + " dot_norms", library, type, [=](Buffers& buffers) {
      double sums[3];
      library.dot_norms(type, buffers.a, buffers.b, kElements, sums);
    });
    for (const auto& [to, to_name] : kTypes) {
      if (to == type) continue;
      Add(cpu + ":" + type_name + " to " + to_name, library, type,
          [=](Buffers& buffers) { library.convert(to, buffers.out, type, buffers.a, kElements); });
    }
  }
}

// Prints a table of the best repetition of each.
class RatioReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const std::string& name = run.run_name.function_name;
      const size_t colon = name.find(':');
      double& rate = rates_[name.substr(colon + 1)][name.substr(0, colon)];
      rate = std::max(rate, kElements / run.GetAdjustedRealTime());
    }
  }

  void Finalize() override {
    std::printf("10^9 elements a second, on %zu elements\n\n", kElements);
    std::printf("| Kernel | x86-64 | haswell | Ratio |\n|---|--:|--:|--:|\n");
    for (auto& [kernel, rate] : rates_) {
      std::printf("| %s | %.1f | %.1f | %.1f |\n", kernel.c_str(), rate[kCpus[0]], rate[kCpus[1]],
                  rate[kCpus[1]] / rate[kCpus[0]]);
    }
  }

 private:
  std::map<std::string, std::map<std::string, double>> rates_;
};

}  // namespace

int main(int argc, char** argv) {
  const marchkit_features needed = marchkit_cpu_find("haswell")->features;
  if (marchkit_cpu_detect(marchkit_this_cpu(), needed).usable != needed) {
    std::fputs("This benchmark needs a CPU that runs haswell code.\n", stderr);
    return 1;
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  for (const char* cpu : kCpus) AddKernels(cpu);
  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return 0;
}
