// marchkit.h for C++20, typed and over spans. The semantics are those of marchkit.h;
// lengths that differ give MARCHKIT_INVALID_ARGUMENT.
//
//   std::vector<marchkit::Float16> mine(n), theirs(n);
//   marchkit_status status = marchkit::Reduce(MARCHKIT_SUM, std::span(mine), mine, theirs);

#ifndef MARCHKIT_CORE_MARCHKIT_HPP_
#define MARCHKIT_CORE_MARCHKIT_HPP_

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "marchkit.h"

namespace marchkit {

// The bits of a 16-bit number.
enum class Float16 : uint16_t {};
enum class BFloat16 : uint16_t {};

// Specialise this for a type of your own with the same layout, such as Eigen::half.
template <typename T>
struct TypeOf;

template <marchkit_type kType>
using Is = std::integral_constant<marchkit_type, kType>;

// clang-format off
template <> struct TypeOf<Float16> : Is<MARCHKIT_F16> {};
template <> struct TypeOf<BFloat16> : Is<MARCHKIT_BF16> {};
template <> struct TypeOf<float> : Is<MARCHKIT_F32> {};
template <> struct TypeOf<double> : Is<MARCHKIT_F64> {};
template <> struct TypeOf<int8_t> : Is<MARCHKIT_I8> {};
template <> struct TypeOf<uint8_t> : Is<MARCHKIT_U8> {};
template <> struct TypeOf<int32_t> : Is<MARCHKIT_I32> {};
template <> struct TypeOf<int64_t> : Is<MARCHKIT_I64> {};
// clang-format on

template <typename T>
inline constexpr marchkit_type kTypeOf = TypeOf<std::remove_const_t<T>>::value;

template <typename T>
concept Floating = kTypeOf<T> <= MARCHKIT_F64;

// Takes any contiguous container of the output's element type.
template <typename T>
using Input = std::type_identity_t<std::span<const T>>;

template <typename T, size_t kExtent, std::convertible_to<std::span<const T>>... Inputs>
[[nodiscard]] marchkit_status Reduce(marchkit_op op, std::span<T, kExtent> out,
                                     const Inputs&... inputs) {
  if (((Input<T>(inputs).size() != out.size()) || ...)) return MARCHKIT_INVALID_ARGUMENT;
  const std::array<const void*, sizeof...(inputs)> pointers = {Input<T>(inputs).data()...};
  return marchkit_reduce(op, kTypeOf<T>, out.data(), pointers.data(), pointers.size(), out.size());
}

// For a number of inputs that is known only at run time. Each is as long as `out`.
template <typename T, size_t kExtent>
[[nodiscard]] marchkit_status ReducePointers(marchkit_op op, std::span<T, kExtent> out,
                                             Input<const T*> inputs) {
  return marchkit_reduce(op, kTypeOf<T>, out.data(),
                         reinterpret_cast<const void* const*>(inputs.data()), inputs.size(),
                         out.size());
}

template <Floating To, size_t kOutExtent, Floating From, size_t kInExtent>
[[nodiscard]] marchkit_status Convert(std::span<To, kOutExtent> out,
                                      std::span<From, kInExtent> in) {
  if (in.size() != out.size()) return MARCHKIT_INVALID_ARGUMENT;
  return marchkit_convert(kTypeOf<To>, out.data(), kTypeOf<From>, in.data(), out.size());
}

template <typename T, size_t kExtent>
[[nodiscard]] marchkit_status Scale(std::span<T, kExtent> out, Input<T> in, double factor) {
  if (in.size() != out.size()) return MARCHKIT_INVALID_ARGUMENT;
  return marchkit_scale(kTypeOf<T>, out.data(), in.data(), factor, out.size());
}

template <Floating T, size_t kExtent>
[[nodiscard]] marchkit_status ScaledAdd(std::span<T, kExtent> out, double a_factor, Input<T> a,
                                        double b_factor, Input<T> b) {
  if (a.size() != out.size() || b.size() != out.size()) return MARCHKIT_INVALID_ARGUMENT;
  return marchkit_scaled_add(kTypeOf<T>, out.data(), a_factor, a.data(), b_factor, b.data(),
                             out.size());
}

template <Floating T, size_t kExtent>
[[nodiscard]] marchkit_status DotNorms(std::span<T, kExtent> a, Input<T> b,
                                       std::span<double, 3> out) {
  if (a.size() != b.size()) return MARCHKIT_INVALID_ARGUMENT;
  return marchkit_dot_norms(kTypeOf<T>, a.data(), b.data(), a.size(), out.data());
}

template <Floating T, size_t kExtent>
[[nodiscard]] marchkit_status Adasum(std::span<T, kExtent> out, Input<T> a, Input<T> b) {
  if (a.size() != out.size() || b.size() != out.size()) return MARCHKIT_INVALID_ARGUMENT;
  return marchkit_adasum(kTypeOf<T>, out.data(), a.data(), b.data(), out.size());
}

}  // namespace marchkit

#endif  // MARCHKIT_CORE_MARCHKIT_HPP_
