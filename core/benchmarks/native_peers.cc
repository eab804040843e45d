// The peers that are compiled for this machine: Eigen, and a plain pass over memory.

#include <cstddef>
#include <cstdint>

#include "Eigen/Core"

namespace {

template <typename T>
auto In(const void* data, size_t n) {
  return Eigen::Map<const Eigen::Array<T, Eigen::Dynamic, 1>>(static_cast<const T*>(data), n);
}

template <typename T>
auto Out(void* data, size_t n) {
  return Eigen::Map<Eigen::Array<T, Eigen::Dynamic, 1>>(static_cast<T*>(data), n);
}

// In f64, as accurate as marchkit.
template <typename T>
void DotNorms(void* out, const void* a, const void* b, size_t n) {
  const auto x = In<T>(a, n).template cast<float>().template cast<double>();
  const auto y = In<T>(b, n).template cast<float>().template cast<double>();
  Out<double>(out, 3) << (x * y).sum(), x.square().sum(), y.square().sum();
}

// Moves as many bytes as a kernel does, with next to no work on them.
template <typename To, typename From, int kInputs>
void Pass(void* out, const void* a, const void* b, size_t n) {
  const auto *x = static_cast<const From*>(a), *y = static_cast<const From*>(b);
  // The output may be an input.
#pragma clang loop vectorize(assume_safety)
  for (size_t i = 0; i < n; ++i)
    static_cast<To*>(out)[i] = static_cast<To>(kInputs == 2 ? x[i] ^ y[i] : x[i]);
}

template <typename T>
void Read(void* out, const void* a, const void* b, size_t n) {
  T bits = 0;
  for (size_t i = 0; i < n; ++i) bits ^= static_cast<const T*>(a)[i] ^ static_cast<const T*>(b)[i];
  *static_cast<T*>(out) = bits;
}

}  // namespace

#define PEER(name, ...)                                                                      \
  extern "C" void name(void* out, const void* a, [[maybe_unused]] const void* b, size_t n) { \
    __VA_ARGS__;                                                                             \
  }

using Eigen::bfloat16;
using Eigen::half;

PEER(eigen_f32_sum, Out<float>(out, n) = In<float>(a, n) + In<float>(b, n))
PEER(eigen_f16_sum, Out<half>(out, n) = In<half>(a, n) + In<half>(b, n))
PEER(eigen_bf16_sum, Out<bfloat16>(out, n) = In<bfloat16>(a, n) + In<bfloat16>(b, n))
PEER(eigen_f32_to_f16, Out<half>(out, n) = In<float>(a, n).cast<half>())
PEER(eigen_f32_to_bf16, Out<bfloat16>(out, n) = In<float>(a, n).cast<bfloat16>())
PEER(eigen_f32_dot_norms, DotNorms<float>(out, a, b, n))
PEER(eigen_f16_dot_norms, DotNorms<half>(out, a, b, n))
PEER(eigen_f32_scaled_add, Out<float>(out, n) = 0.5f * In<float>(a, n) + 0.25f * In<float>(b, n))

PEER(memory_f32_sum, Pass<uint32_t, uint32_t, 2>(out, a, b, n))
PEER(memory_f16_sum, Pass<uint16_t, uint16_t, 2>(out, a, b, n))
PEER(memory_bf16_sum, Pass<uint16_t, uint16_t, 2>(out, a, b, n))
PEER(memory_f32_to_f16, Pass<uint16_t, uint32_t, 1>(out, a, b, n))
PEER(memory_f32_to_bf16, Pass<uint16_t, uint32_t, 1>(out, a, b, n))
PEER(memory_f32_dot_norms, Read<uint32_t>(out, a, b, n))
PEER(memory_f16_dot_norms, Read<uint16_t>(out, a, b, n))
PEER(memory_f32_scaled_add, Pass<uint32_t, uint32_t, 2>(out, a, b, n))
