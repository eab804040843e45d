#include "tests/core/reference.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

namespace marchkit::test {
namespace {

struct Layout {
  int exponent_bits;
  int fraction_bits;
  int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  uint64_t infinity() const { return ((uint64_t{1} << exponent_bits) - 1) << fraction_bits; }
  uint64_t sign() const { return uint64_t{1} << (exponent_bits + fraction_bits); }
};

constexpr Layout kLayouts[] = {{5, 10}, {8, 7}, {8, 23}, {11, 52}};

uint64_t Truncated(marchkit_type type, uint64_t bits) {
  return bits & (~uint64_t{0} >> (64 - 8 * SizeOf(type)));
}

int64_t IntegerOf(marchkit_type type, uint64_t bits) {
  const size_t unused = type == MARCHKIT_U8 ? 0 : 64 - 8 * SizeOf(type);
  return static_cast<int64_t>(bits << unused) >> unused;
}

template <typename T>
T CombineFloats(marchkit_op op, T a, T b) {
  if (op == MARCHKIT_SUM) return a + b;
  if (op == MARCHKIT_PRODUCT) return a * b;
  if (std::isnan(a) || std::isnan(b)) return NAN;
  const bool a_is_less = a < b || (a == b && std::signbit(a));
  return a_is_less == (op == MARCHKIT_MIN) ? a : b;
}

uint64_t CombineIntegers(marchkit_op op, marchkit_type type, uint64_t a, uint64_t b) {
  if (op == MARCHKIT_SUM) return Truncated(type, a + b);
  if (op == MARCHKIT_PRODUCT) return Truncated(type, a * b);
  return (IntegerOf(type, a) < IntegerOf(type, b)) == (op == MARCHKIT_MIN) ? a : b;
}

template <typename T>
uint64_t FoldFloats(marchkit_op op, marchkit_type type, const std::vector<Elements>& inputs,
                    size_t index) {
  T total = static_cast<T>(ValueOf(type, inputs[0][index]));
  for (size_t i = 1; i < inputs.size(); ++i) {
    total = CombineFloats(op, total, static_cast<T>(ValueOf(type, inputs[i][index])));
  }
  return Nearest(type, total);
}

// The product is high + low exactly, since a long double has 64 significant bits.
uint64_t ScaleInteger(marchkit_type type, int64_t value, double factor) {
  const long double high = static_cast<long double>(value) * factor;
  const long double low =
      std::fma(static_cast<long double>(value), static_cast<long double>(factor), -high);
  long double nearest = std::nearbyint(high);
  if (std::fabs(high - nearest) == 0.5L && low != 0) nearest = high + std::copysign(0.5L, low);
  const long double count = std::ldexp(1.0L, static_cast<int>(8 * SizeOf(type)));
  const long double least = type == MARCHKIT_U8 ? 0 : -count / 2;
  return Truncated(type, static_cast<int64_t>(std::clamp(nearest, least, least + count - 1)));
}

// Rounds a result to the type that `type` is computed in. Going by way of a
// double does no harm to a single sum or product of floats.
double Computed(marchkit_type type, double value) {
  return type == MARCHKIT_F64 ? value : static_cast<float>(value);
}

}  // namespace

size_t SizeOf(marchkit_type type) {
  constexpr size_t kSizes[] = {2, 2, 4, 8, 1, 1, 4, 8};
  return kSizes[type];
}

double ValueOf(marchkit_type type, uint64_t bits) {
  const Layout layout = kLayouts[type];
  const uint64_t magnitude = bits & (layout.sign() - 1);
  const uint64_t one = uint64_t{1} << layout.fraction_bits;
  const int exponent = static_cast<int>(magnitude / one);
  double value = std::ldexp(static_cast<double>(magnitude % one + (exponent > 0 ? one : 0)),
                            std::max(exponent, 1) - layout.bias() - layout.fraction_bits);
  if (magnitude >= layout.infinity()) value = magnitude == layout.infinity() ? INFINITY : NAN;
  return (bits & layout.sign()) != 0 ? -value : value;
}

uint64_t Nearest(marchkit_type type, double value) {
  const Layout layout = kLayouts[type];
  const uint64_t sign = std::signbit(value) ? layout.sign() : 0;
  if (std::isnan(value)) return layout.sign() - 1;
  if (std::isinf(value)) return sign | layout.infinity();
  const int exponent = std::max(std::ilogb(value), 1 - layout.bias());
  const auto steps = static_cast<uint64_t>(
      std::nearbyint(std::ldexp(std::fabs(value), layout.fraction_bits - exponent)));
  const auto binade = static_cast<uint64_t>(exponent + layout.bias() - 1);
  return sign | std::min((binade << layout.fraction_bits) + steps, layout.infinity());
}

Elements ReferenceReduce(marchkit_op op, marchkit_type type, const std::vector<Elements>& inputs) {
  Elements result = inputs[0];
  for (size_t index = 0; index < result.size(); ++index) {
    if (type == MARCHKIT_F64) {
      result[index] = FoldFloats<double>(op, type, inputs, index);
    } else if (IsFloating(type)) {
      result[index] = FoldFloats<float>(op, type, inputs, index);
    } else {
      for (size_t i = 1; i < inputs.size(); ++i) {
        result[index] = CombineIntegers(op, type, result[index], inputs[i][index]);
      }
    }
  }
  return result;
}

Elements ReferenceConvert(marchkit_type to, marchkit_type from, const Elements& input) {
  Elements result = input;
  for (uint64_t& bits : result) bits = Nearest(to, ValueOf(from, bits));
  return result;
}

Elements ReferenceScale(marchkit_type type, const Elements& input, double factor) {
  Elements result = input;
  for (uint64_t& bits : result) {
    bits = IsFloating(type)
               ? Nearest(type, Computed(type, ValueOf(type, bits) * Computed(type, factor)))
               : ScaleInteger(type, IntegerOf(type, bits), factor);
  }
  return result;
}

Elements ReferenceScaledAdd(marchkit_type type, double a_factor, const Elements& a, double b_factor,
                            const Elements& b) {
  Elements result = a;
  for (size_t i = 0; i < a.size(); ++i) {
    const double left = Computed(type, Computed(type, a_factor) * ValueOf(type, a[i]));
    const double right = Computed(type, Computed(type, b_factor) * ValueOf(type, b[i]));
    result[i] = Nearest(type, Computed(type, left + right));
  }
  return result;
}

Elements ReferenceDotNorms(marchkit_type type, const Elements& a, const Elements& b, size_t n) {
  double partial[3][16] = {};
  for (size_t i = 0; i < n; ++i) {
    const double x = ValueOf(type, a[i]);
    const double y = ValueOf(type, b[i]);
    partial[0][i % 16] += x * y;
    partial[1][i % 16] += x * x;
    partial[2][i % 16] += y * y;
  }
  Elements sums;
  for (const auto& row : partial)
    sums.push_back(std::bit_cast<uint64_t>(std::accumulate(row, row + 16, 0.0)));
  return sums;
}

Elements Gradient(marchkit_type type, size_t n, std::mt19937_64& random) {
  Elements elements(n);
  for (uint64_t& bits : elements) bits = Nearest(type, std::normal_distribution<double>()(random));
  return elements;
}

Elements RandomElements(marchkit_type type, size_t n, std::mt19937_64& random) {
  Elements elements(n);
  for (uint64_t& bits : elements) {
    bits = Truncated(type, random());
    if (!IsFloating(type)) continue;
    const Layout layout = kLayouts[type];
    const uint64_t edges[] = {
        0, 0, 1, layout.infinity() - 1, layout.infinity(), layout.infinity() + 1};
    const uint64_t kind = random() % 8;
    if (kind == 0) {
      bits = (bits & layout.sign()) | edges[random() % std::size(edges)];
    } else if (kind > 2) {
      bits = Nearest(type, std::uniform_real_distribution(-4.0, 4.0)(random));
    }
  }
  return elements;
}

Elements Every16BitValue() {
  Elements elements(65536);
  std::iota(elements.begin(), elements.end(), 0);
  return elements;
}

void Pack(marchkit_type type, const Elements& elements, size_t n, void* to) {
  const size_t size = SizeOf(type);
  for (size_t i = 0; i < n; ++i) std::memcpy(static_cast<char*>(to) + i * size, &elements[i], size);
}

std::vector<std::byte> Packed(marchkit_type type, const Elements& elements) {
  std::vector<std::byte> bytes(elements.size() * SizeOf(type));
  Pack(type, elements, elements.size(), bytes.data());
  return bytes;
}

testing::AssertionResult SameBits(marchkit_type type, const void* actual, const Elements& expected,
                                  size_t n) {
  const auto is_nan = [&](uint64_t bits) {
    return IsFloating(type) && (bits & (kLayouts[type].sign() - 1)) > kLayouts[type].infinity();
  };
  const size_t size = SizeOf(type);
  for (size_t i = 0; i < n; ++i) {
    uint64_t bits = 0;
    std::memcpy(&bits, static_cast<const char*>(actual) + i * size, size);
    if (bits != expected[i] && !(is_nan(bits) && is_nan(expected[i]))) {
      return testing::AssertionFailure()
             << (testing::Message() << "element " << i << " of " << n << " is 0x" << std::hex
                                    << bits << ", not 0x" << expected[i]);
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace marchkit::test
