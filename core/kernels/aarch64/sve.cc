// scalable.h for SVE. Its vectors have no size, so no array or struct can hold one, and the loops
// of elementwise.h cannot serve. A predicate leaves the lanes past the end zero, and unwritten.

#include "core/kernels/scalable.h"

#if MARCHKIT_SCALABLE

#include <arm_sve.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/kernels/vector.h"
#include "core/marchkit.h"

namespace marchkit::kernels::scalable {
namespace {

// A format loads and stores the elements under a predicate, in the vector that starts `skip`
// vectors after element `index`. `Lane` is the type that the predicate is for.
template <typename T>
struct Plain {
  using Lane = T;
  MARCHKIT_INLINE static auto Load(svbool_t on, const void* array, size_t index, int skip) {
    return svld1_vnum(on, static_cast<const T*>(array) + index, skip);
  }
  MARCHKIT_INLINE static void Store(svbool_t on, void* array, size_t index, int skip, auto x) {
    svst1_vnum(on, static_cast<T*>(array) + index, skip, x);
  }
};

// The even elements as floats, and the odd ones.
struct BF16Pairs {
  using Lane = uint16_t;
  MARCHKIT_INLINE static svfloat32x2_t Load(svbool_t on, const void* array, size_t index,
                                            int skip) {
    const svuint32_t bits = svreinterpret_u32(Plain<Lane>::Load(on, array, index, skip));
    return svcreate2(svreinterpret_f32(bits << 16), svreinterpret_f32(bits & 0xffff0000));
  }
  MARCHKIT_INLINE static void Store(svbool_t on, void* array, size_t index, int skip,
                                    svfloat32x2_t x) {
    const svbfloat16_t even = svcvt_bf16_x(svptrue_b32(), svget2(x, 0));
    const svbfloat16_t both = svcvtnt_bf16_x(even, svptrue_b32(), svget2(x, 1));
    Plain<Lane>::Store(on, array, index, skip, svreinterpret_u16(both));
  }
};

// The elements in order, one to a float's lane.
struct BF16 {
  using Lane = float;
  MARCHKIT_INLINE static svfloat32_t Load(svbool_t on, const void* array, size_t index, int skip) {
    const uint16_t* from = static_cast<const uint16_t*>(array) + index;
    return svreinterpret_f32(svld1uh_vnum_u32(on, from, skip) << 16);
  }
  MARCHKIT_INLINE static void Store(svbool_t on, void* array, size_t index, int skip,
                                    svfloat32_t x) {
    svst1h_vnum(on, static_cast<uint16_t*>(array) + index, skip,
                svreinterpret_u32(svcvt_bf16_x(svptrue_b32(), x)));
  }
};

template <typename Function, typename V>
MARCHKIT_INLINE V Map(Function function, V a, V b) {
  if constexpr (std::is_same_v<V, svfloat32x2_t>) {
    return svcreate2(function(svget2(a, 0), svget2(b, 0)), function(svget2(a, 1), svget2(b, 1)));
  } else {
    return function(a, b);
  }
}

// Folds the inputs with `function`, or copies a single one.
template <typename To, typename From = To, typename Function>
MARCHKIT_INLINE void Fold(void* out, const void* const* inputs, size_t count, size_t n,
                          Function function) {
  constexpr size_t kSize = sizeof(typename To::Lane);
  const size_t lanes = svcntb() / kSize;
  size_t index = 0;
  const auto step = [&](svbool_t on, auto... skip) MARCHKIT_INLINE_LAMBDA {
    [&](auto... totals) MARCHKIT_INLINE_LAMBDA {
#pragma nounroll
      for (size_t input = 1; input < count; ++input)
        ((totals = Map(function, totals, From::Load(on, inputs[input], index, skip))), ...);
      (To::Store(on, out, index, skip, totals), ...);
    }(From::Load(on, inputs[0], index, skip)...);
  };
#pragma nounroll
  for (; index + 4 * lanes <= n; index += 4 * lanes) step(svptrue_b8(), 0, 1, 2, 3);
#pragma nounroll
  for (; index < n; index += lanes) step(svwhilelt_b8(index * kSize, n * kSize), 0);
}

template <typename Format, typename Function>
MARCHKIT_INLINE bool Transform(void* out, const void* a, const void* b, size_t n,
                               Function function) {
  const void* const pair[] = {a, b};
  Fold<Format>(out, pair, 2, n, function);
  return true;
}

template <marchkit_op kOp>
struct Combine {
  template <typename V>
  MARCHKIT_INLINE V operator()(V a, V b) const {
    if constexpr (kOp == MARCHKIT_SUM) return svadd_x(svptrue_b8(), a, b);
    if constexpr (kOp == MARCHKIT_PRODUCT) return svmul_x(svptrue_b8(), a, b);
    if constexpr (kOp == MARCHKIT_MIN) return svmin_x(svptrue_b8(), a, b);
    if constexpr (kOp == MARCHKIT_MAX) return svmax_x(svptrue_b8(), a, b);
  }
};

template <typename Format, typename Op>
[[gnu::noinline]] bool ReduceAs(void* out, const void* const* inputs, size_t count, size_t n) {
  if (count == 2) return Transform<Format>(out, inputs[0], inputs[1], n, Op());
  Fold<Format>(out, inputs, count, n, Op());
  return true;
}

// With vectors of its own length NEON is the faster, since it loads and stores two at a time.
bool IsLong() { return svcntb() > kVectorBytes; }

template <marchkit_op kOp>
bool ReduceType(marchkit_type type, void* out, const void* const* inputs, size_t count, size_t n) {
  constexpr bool kCompares = kOp == MARCHKIT_MIN || kOp == MARCHKIT_MAX;
  using Op = Combine<kOp>;
  switch (type) {
    case MARCHKIT_F16:
      return IsLong() && (kCompares || count == 2) &&
             ReduceAs<Plain<float16_t>, Op>(out, inputs, count, n);
    case MARCHKIT_BF16:
      if constexpr (kCompares) {
        return false;
      } else {
        return ReduceAs<BF16Pairs, Op>(out, inputs, count, n);
      }
    case MARCHKIT_F32:
      return IsLong() && ReduceAs<Plain<float>, Op>(out, inputs, count, n);
    case MARCHKIT_F64:
      return IsLong() && ReduceAs<Plain<double>, Op>(out, inputs, count, n);
    default:
      return false;
  }
}

// Calls `visit` with a type's format and the type that it is computed in, if SVE is the faster.
template <typename Visitor>
bool WithFormat(marchkit_type type, Visitor visit) {
  if (type == MARCHKIT_BF16) return visit(BF16Pairs(), float());
  if (type == MARCHKIT_F32) return IsLong() && visit(Plain<float>(), float());
  return type == MARCHKIT_F64 && IsLong() && visit(Plain<double>(), double());
}

// Whether its product with the zeros past the end raises no flag.
bool IsModest(double factor) { return __builtin_isless(__builtin_fabs(factor), 0x1p127); }

}  // namespace

bool Reduce(marchkit_op op, marchkit_type type, void* out, const void* const* inputs, size_t count,
            size_t n) {
  switch (op) {
    case MARCHKIT_SUM:
      return ReduceType<MARCHKIT_SUM>(type, out, inputs, count, n);
    case MARCHKIT_PRODUCT:
      return ReduceType<MARCHKIT_PRODUCT>(type, out, inputs, count, n);
    case MARCHKIT_MIN:
      return ReduceType<MARCHKIT_MIN>(type, out, inputs, count, n);
    default:
      return ReduceType<MARCHKIT_MAX>(type, out, inputs, count, n);
  }
}

bool Convert(marchkit_type to, void* out, marchkit_type from, const void* in, size_t n) {
  const auto unused = [](auto x, auto) { return x; };
  if (to == MARCHKIT_BF16 && from == MARCHKIT_F32) {
    Fold<BF16, Plain<float>>(out, &in, 1, n, unused);
  } else if (to == MARCHKIT_F32 && from == MARCHKIT_BF16 && IsLong()) {
    Fold<Plain<float>, BF16>(out, &in, 1, n, unused);
  } else {
    return false;
  }
  return true;
}

bool Scale(marchkit_type type, void* out, const void* in, double factor, size_t n) {
  return IsModest(factor) && WithFormat(type, [=]<typename Format, typename T>(Format, T) {
           return Transform<Format>(out, in, in, n,
                                    [f = static_cast<T>(factor)](auto x, auto) { return x * f; });
         });
}

bool ScaledAdd(marchkit_type type, void* out, double a_factor, const void* a, double b_factor,
               const void* b, size_t n) {
  return IsModest(a_factor) && IsModest(b_factor) &&
         WithFormat(type, [=]<typename Format, typename T>(Format, T) {
           const T f = static_cast<T>(a_factor), g = static_cast<T>(b_factor);
           return Transform<Format>(out, a, b, n, [=](auto x, auto y) { return x * f + y * g; });
         });
}

}  // namespace marchkit::kernels::scalable

#endif  // MARCHKIT_SCALABLE
