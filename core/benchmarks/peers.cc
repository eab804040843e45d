// Usage: peers_benchmark PREFIX [BENCHMARK_FLAG]...
//
// Times the portable library beside its peers. PREFIX holds MKL and PyTorch. Each
// benchmark is named KERNEL/ELEMENTS/OFFSET/WHO, for report.py.

#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <format>
#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "benchmark/benchmark.h"
#include "core/benchmarks/library.h"
#include "core/benchmarks/torch_peer.h"

namespace marchkit::benchmarks {
namespace {

constexpr size_t kSizes[] = {4 << 10, 64 << 10, 32 << 20};
constexpr size_t kManyInputs = 8;

using Function = std::function<void(void* out, const void* a, const void* b, size_t n)>;

struct Kernel {
  std::string name;
  marchkit_type type;  // Of its inputs.
};

// Returns buffer number `index`, which starts `offset` bytes into a cache line.
// Buffers lie at different places in their pages, so that loads do not wait for
// stores that only look alike.
std::byte* Buffer(size_t index, size_t offset) {
  constexpr size_t kStride = (kSizes[2] * sizeof(float)) + 4096 + 320;
  static auto* const memory =
      static_cast<std::byte*>(mmap(nullptr, (kManyInputs + 2) * kStride, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  return memory + index * kStride + offset;
}

void Fill(const Library& library, marchkit_type type, std::byte* to, size_t n) {
  static const std::vector<float> numbers = [] {
    std::vector<float> values(kSizes[0]);
    std::mt19937 random(1);
    std::ranges::generate(values, [&] { return std::normal_distribution<float>()(random); });
    return values;
  }();
  for (size_t i = 0; i < n; i += numbers.size()) {
    library.convert(type, to + i * (type == MARCHKIT_F32 ? 4 : 2), MARCHKIT_F32, numbers.data(),
                    numbers.size());
  }
}

// Each captures so little that std::function holds it in place, as it does Eigen's pointer.
Function Ours(const Library& library, const Kernel& kernel) {
  const marchkit_type type = kernel.type;
  if (kernel.name.ends_with("_sum")) {
    return [type, reduce = library.reduce](void* out, const void* a, const void* b, size_t n) {
      const void* inputs[] = {a, b};
      reduce(MARCHKIT_SUM, type, out, inputs, 2, n);
    };
  }
  if (kernel.name.ends_with("_dot_norms")) {
    return [type, dot = library.dot_norms](void* out, const void* a, const void* b, size_t n) {
      double sums[3];
      dot(type, a, b, n, sums);
      std::memcpy(out, sums, sizeof sums);
    };
  }
  if (kernel.name.ends_with("_scaled_add")) {
    return [type, add = library.scaled_add](void* out, const void* a, const void* b, size_t n) {
      add(type, out, 0.5, a, 0.25, b, n);
    };
  }
  const marchkit_type to = kernel.name.ends_with("_bf16") ? MARCHKIT_BF16 : MARCHKIT_F16;
  return [to, type, convert = library.convert](void* out, const void* a, const void*, size_t n) {
    convert(to, out, type, a, n);
  };
}

// Returns nothing for a kernel that MKL lacks.
Function Mkl(const std::string& path, std::string_view kernel) {
  using Floats = const float*;
  if (kernel == "f32_sum") {
    const auto add = Find<void(int, Floats, Floats, float*)>(path, "vsAdd");
    return [=](void* out, const void* a, const void* b, size_t n) {
      add(n, Floats(a), Floats(b), static_cast<float*>(out));
    };
  }
  if (kernel == "f32_dot_norms") {
    const auto dot = Find<double(int, Floats, int, Floats, int)>(path, "cblas_dsdot");
    return [=](void* out, const void* a, const void* b, size_t n) {
      const double sums[] = {dot(n, Floats(a), 1, Floats(b), 1), dot(n, Floats(a), 1, Floats(a), 1),
                             dot(n, Floats(b), 1, Floats(b), 1)};
      std::memcpy(out, sums, sizeof sums);
    };
  }
  if (kernel == "f32_scaled_add") {
    const auto axpby =
        Find<void(int, float, Floats, int, float, float*, int)>(path, "cblas_saxpby");
    return [=](void* out, const void* a, const void*, size_t n) {
      axpby(n, 0.5f, Floats(a), 1, 0.25f, static_cast<float*>(out), 1);
    };
  }
  return nullptr;
}

// The best of many short runs is steady even on a machine that others share.
benchmark::internal::Benchmark* Register(const std::string& name, size_t n, size_t offset,
                                         std::string_view who,
                                         const std::function<void(benchmark::State&)>& body) {
  return benchmark::RegisterBenchmark(std::format("{}/{}/{}/{}", name, n, offset, who), body)
      ->MinTime(0.001)
      ->Repetitions(n == kSizes[2] ? 21 : 150);
}

void Add(const Library& library, const Kernel& kernel, size_t n, size_t offset,
         std::string_view who, const Function& function, size_t inputs = 2) {
  Register(kernel.name, n, offset, who, [=](benchmark::State& state) {
    std::memset(Buffer(0, offset), 0, n * sizeof(float));
    for (size_t i = 1; i <= inputs; ++i) Fill(library, kernel.type, Buffer(i, offset), n);
    // A scaled add is in place, since that is all that BLAS offers.
    std::byte* out = Buffer(kernel.name.ends_with("_scaled_add") ? 2 : 0, offset);
    const std::byte *a = Buffer(1, offset), *b = Buffer(2, offset);
    // As for PyTorch. Otherwise the timed call would write back what Fill has left in the cache.
    function(out, a, b, n);
    while (state.KeepRunning()) function(out, a, b, n);
  })->UseRealTime();
}

void AddManyInputs(const Library& library, size_t n) {
  std::vector<const void*> inputs;
  for (size_t i = 1; i <= kManyInputs; ++i) inputs.push_back(Buffer(i, 0));
  const Kernel kernel = {"f16_sum_of_8", MARCHKIT_F16};
  const auto at_once = [=](void* out, const void*, const void*, size_t) {
    library.reduce(MARCHKIT_SUM, MARCHKIT_F16, out, inputs.data(), kManyInputs, n);
  };
  const auto pairwise = [=](void* out, const void*, const void*, size_t) {
    for (size_t i = 1; i < kManyInputs; ++i) {
      const void* pair[] = {i == 1 ? inputs[0] : out, inputs[i]};
      library.reduce(MARCHKIT_SUM, MARCHKIT_F16, out, pair, 2, n);
    }
  };
  Add(library, kernel, n, 0, "marchkit", at_once, kManyInputs);
  Add(library, kernel, n, 0, "pairwise", pairwise, kManyInputs);
}

void AddAll(const std::string& prefix, TorchPeer& torch) {
  const Library portable = {"core/benchmarks/x86-64/libmarchkit.so"};
  const Library native = {"core/benchmarks/native/libmarchkit.so"};
  benchmark::AddCustomContext("variant", portable.kernel_cpu());
  const Kernel kernels[] = {{"f32_sum", MARCHKIT_F32},       {"f16_sum", MARCHKIT_F16},
                            {"bf16_sum", MARCHKIT_BF16},     {"f32_to_f16", MARCHKIT_F32},
                            {"f32_to_bf16", MARCHKIT_F32},   {"f32_dot_norms", MARCHKIT_F32},
                            {"f16_dot_norms", MARCHKIT_F16}, {"f32_scaled_add", MARCHKIT_F32}};
  for (const Kernel& kernel : kernels) {
    std::vector<std::pair<std::string, Function>> all = {
        {"marchkit", Ours(portable, kernel)},
        {"native", Ours(native, kernel)},
        {"mkl", Mkl(prefix + "/lib/libmkl_rt.so", kernel.name)}};
    for (const std::string who : {"eigen", "memory"}) {
      all.emplace_back(
          who, Find<void(void*, const void*, const void*, size_t)>(
                   "core/benchmarks/native/libpeers.so", (who + "_" + kernel.name).c_str()));
    }
    for (const size_t n : kSizes) {
      for (const size_t offset : {0, 4}) {
        for (const auto& [who, function] : all) {
          if (function && (who != "memory" || n == kSizes[2]))
            Add(portable, kernel, n, offset, who, function);
        }
        Register(kernel.name, n, offset, "pytorch", [=, &torch](benchmark::State& state) {
          while (state.KeepRunningBatch(state.max_iterations)) {
            state.SetIterationTime(torch.Seconds(kernel.name, n, offset, state.max_iterations));
          }
        })->UseManualTime();
      }
    }
  }
  for (const size_t n : kSizes) AddManyInputs(portable, n);
}

}  // namespace
}  // namespace marchkit::benchmarks

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) {
    std::fputs("usage: peers_benchmark PREFIX [BENCHMARK_FLAG]...\n", stderr);
    return 2;
  }
  marchkit::benchmarks::TorchPeer torch(argv[1]);
  marchkit::benchmarks::AddAll(argv[1], torch);
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
