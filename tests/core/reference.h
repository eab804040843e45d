// A plain scalar account of what the kernels compute. It shares no code with them.

#ifndef MARCHKIT_TESTS_CORE_REFERENCE_H_
#define MARCHKIT_TESTS_CORE_REFERENCE_H_

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "gtest/gtest.h"
#include "marchkit.h"

namespace marchkit::test {

// An array: the bits of each element.
using Elements = std::vector<uint64_t>;

inline constexpr marchkit_type kFloatingTypes[] = {MARCHKIT_F16, MARCHKIT_BF16, MARCHKIT_F32,
                                                   MARCHKIT_F64};
inline constexpr marchkit_type kTypes[] = {MARCHKIT_F16, MARCHKIT_BF16, MARCHKIT_F32, MARCHKIT_F64,
                                           MARCHKIT_I8,  MARCHKIT_U8,   MARCHKIT_I32, MARCHKIT_I64};
inline constexpr marchkit_op kOps[] = {MARCHKIT_SUM, MARCHKIT_PRODUCT, MARCHKIT_MIN, MARCHKIT_MAX};

inline bool IsFloating(marchkit_type type) { return type <= MARCHKIT_F64; }

size_t SizeOf(marchkit_type type);

double ValueOf(marchkit_type type, uint64_t bits);

// Returns the bits of the nearest value of a floating type, ties to even.
uint64_t Nearest(marchkit_type type, double value);

Elements ReferenceReduce(marchkit_op op, marchkit_type type, const std::vector<Elements>& inputs);
Elements ReferenceConvert(marchkit_type to, marchkit_type from, const Elements& input);

Elements ReferenceScale(marchkit_type type, const Elements& input, double factor);
Elements ReferenceScaledAdd(marchkit_type type, double a_factor, const Elements& a, double b_factor,
                            const Elements& b);

// Adds in the documented order, so it gives the very bits: three f64 elements.
Elements ReferenceDotNorms(marchkit_type type, const Elements& a, const Elements& b, size_t n);

// Normally distributed numbers of a floating type.
Elements Gradient(marchkit_type type, size_t n, std::mt19937_64& random);

// Mixes any bits at all, numbers of like size, and zeros, infinities and the like.
Elements RandomElements(marchkit_type type, size_t n, std::mt19937_64& random);

// 0 to 65535.
Elements Every16BitValue();

// Writes the first n elements to memory.
void Pack(marchkit_type type, const Elements& elements, size_t n, void* to);
std::vector<std::byte> Packed(marchkit_type type, const Elements& elements);

// Compares memory with the first n expected elements. Any NaN equals any other.
testing::AssertionResult SameBits(marchkit_type type, const void* actual, const Elements& expected,
                                  size_t n);

}  // namespace marchkit::test

#endif  // MARCHKIT_TESTS_CORE_REFERENCE_H_
