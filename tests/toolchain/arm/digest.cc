// Prints a hash of what every kernel makes of seeded inputs, and what flushing denormals does.
// It needs no test framework, so it is cheap to build for many CPUs.

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <random>
#include <vector>

#include "marchkit.h"

namespace {

constexpr size_t kCount = 20001;
using Bytes = std::vector<uint64_t>;

Bytes Random(std::mt19937_64& random) {
  Bytes bytes(kCount);
  for (uint64_t& word : bytes) word = random();
  return bytes;
}

// A NaN's sign and payload may differ, so floating results are widened and NaNs made alike.
uint64_t Hash(marchkit_type type, const Bytes& out, size_t n) {
  Bytes words = out;
  if (type <= MARCHKIT_F64) {
    std::vector<double> values(n);
    marchkit_convert(MARCHKIT_F64, values.data(), type, out.data(), n);
    for (double& value : values) value = value == value ? value : -1;
    words.resize(n);
    std::memcpy(words.data(), values.data(), n * sizeof(double));
  }
  uint64_t hash = 0;
  for (const uint64_t word : words) hash = (hash ^ word ^ hash >> 29) * 0x9e3779b97f4a7c15;
  return hash;
}

void PrintKernels(marchkit_type type, std::mt19937_64& random) {
  Bytes a = Random(random);
  Bytes b = Random(random);
  Bytes out(kCount);
  const auto print = [&](const char* name, marchkit_status status, marchkit_type of, size_t n) {
    std::printf("%s %d %d %lx\n", name, type, status, Hash(of, out, n));
  };
  const void* inputs[] = {a.data(), b.data(), a.data()};
  for (const marchkit_op op : {MARCHKIT_SUM, MARCHKIT_PRODUCT, MARCHKIT_MIN, MARCHKIT_MAX}) {
    for (const size_t count : {2, 3})
      print("reduce", marchkit_reduce(op, type, out.data(), inputs, count, kCount), type, kCount);
  }
  for (const double factor : {1.0 / 49, -1234.5}) {
    print("scale", marchkit_scale(type, out.data(), a.data(), factor, kCount), type, kCount);
  }
  if (type > MARCHKIT_F64) return;
  for (const marchkit_type to : {MARCHKIT_F16, MARCHKIT_BF16, MARCHKIT_F32, MARCHKIT_F64}) {
    print("convert", marchkit_convert(to, out.data(), type, a.data(), kCount), to, kCount);
  }

  // Sums of random bits are all NaN.
  for (Bytes* input : {&a, &b}) {
    std::vector<double> values(kCount);
    for (double& value : values) value = static_cast<int64_t>(random()) * 0x1p-62;
    marchkit_convert(type, input->data(), MARCHKIT_F64, values.data(), kCount);
  }
  print("scaled_add", marchkit_scaled_add(type, out.data(), 0.3, a.data(), 1.7, b.data(), kCount),
        type, kCount);
  print("adasum", marchkit_adasum(type, out.data(), a.data(), b.data(), kCount), type, kCount);
  double sums[3] = {};
  marchkit_dot_norms(type, a.data(), b.data(), kCount, sums);
  std::printf("dot_norms %a %a %a\n", sums[0], sums[1], sums[2]);
}

void PrintDenormals(int flush) {
  const int status = marchkit_set_flush_denormal(flush);
  const volatile float tiny = 0x1p-140f;
  const volatile float smallest = 0x1p-126f;
  std::printf("flush %d %d %a %a\n", status, marchkit_get_flush_denormal(), tiny * 0x1p100f,
              smallest * 0.5f);
}

}  // namespace

int main() {
  std::mt19937_64 random(1);
  for (int type = MARCHKIT_F16; type <= MARCHKIT_I64; ++type) {
    PrintKernels(static_cast<marchkit_type>(type), random);
  }
  PrintDenormals(1);
  PrintDenormals(0);
  std::fputs(marchkit_kernel_cpu(), stderr);
}
