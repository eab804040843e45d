// Calls each kernel, and then Eigen's form of it, for arm.py to trace. It prints their names.

#include <cstddef>
#include <cstdio>

#include "marchkit.h"

namespace {

constexpr size_t kCount = 4096;
alignas(64) std::byte out[4 * kCount], a[4 * kCount], b[4 * kCount];

using Peer = void(void* out, const void* a, const void* b, size_t n);

}  // namespace

extern "C" {

// Those of native_peers.cc.
Peer eigen_bf16_sum, eigen_f16_dot_norms, eigen_f16_sum, eigen_f32_dot_norms, eigen_f32_scaled_add,
    eigen_f32_sum, eigen_f32_to_bf16, eigen_f32_to_f16;

// Divides the trace.
[[gnu::noinline]] void Mark() { asm volatile("" ::: "memory"); }
}

namespace {

void Compare(const char* name, auto ours, Peer* theirs) {
  std::puts(name);
  Mark();
  ours();
  Mark();
  theirs(out, a, b, kCount);
  Mark();
}

auto Sum(marchkit_type type) {
  return [=] {
    const void* const inputs[] = {a, b};
    marchkit_reduce(MARCHKIT_SUM, type, out, inputs, 2, kCount);
  };
}

auto DotNorms(marchkit_type type) {
  return [=] { marchkit_dot_norms(type, a, b, kCount, reinterpret_cast<double*>(out)); };
}

auto Narrow(marchkit_type type) {
  return [=] { marchkit_convert(type, out, MARCHKIT_F32, a, kCount); };
}

void ScaledAdd() { marchkit_scaled_add(MARCHKIT_F32, out, 0.5, a, 0.25, b, kCount); }

}  // namespace

int main() {
  std::printf("%s %zu\n", marchkit_kernel_cpu(), kCount);
  Compare("bf16 sum", Sum(MARCHKIT_BF16), eigen_bf16_sum);
  Compare("f16 dot_norms", DotNorms(MARCHKIT_F16), eigen_f16_dot_norms);
  Compare("f16 sum", Sum(MARCHKIT_F16), eigen_f16_sum);
  Compare("f32 dot_norms", DotNorms(MARCHKIT_F32), eigen_f32_dot_norms);
  Compare("f32 scaled_add", ScaledAdd, eigen_f32_scaled_add);
  Compare("f32 sum", Sum(MARCHKIT_F32), eigen_f32_sum);
  Compare("f32 to bf16", Narrow(MARCHKIT_BF16), eigen_f32_to_bf16);
  Compare("f32 to f16", Narrow(MARCHKIT_F16), eigen_f32_to_f16);
}
