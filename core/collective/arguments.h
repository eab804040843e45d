// Checks the arguments of a collective call on the CPU: on one rank, and then among all.

#ifndef MARCHKIT_CORE_COLLECTIVE_ARGUMENTS_H_
#define MARCHKIT_CORE_COLLECTIVE_ARGUMENTS_H_

#include <cstddef>
#include <cstdint>

#include "core/collective/call.h"
#include "core/marchkit.h"

namespace marchkit::collective {

Status CheckType(marchkit_type type);

// Sets the lengths of a call to Adasum, and `n` to their total.
Status SetLengths(Call& call, const size_t* lengths, size_t tensor_count);

Status CheckCall(const Call& call, const void* out, const void* in);

// What a rank tells the others of its call.
struct Proposal {
  // `own` is what the rank has found of the call.
  static Proposal Of(Status own, const Call& call);

  bool operator==(const Proposal&) const = default;

  int32_t status;
  uint16_t job;
  uint16_t type;
  uint64_t n;
  uint64_t lengths;  // A hash.
  // A hash of the kernels' variant and the floating-point mode. Ranks may differ in it, but two
  // that do not get the same bits from the same kernel call, a NaN's payload included.
  uint64_t arithmetic;
};

// What some ranks have proposed. It is an array of int64_t, and two merge by the greater of each.
class Agreement {
 public:
  static constexpr size_t kWords = 10;

  Agreement(size_t rank, const Proposal& proposal);

  void Merge(const Agreement& other);

  // Returns the error of the first rank that has one, or else whether the calls are the same.
  Status Verdict(Status own) const;

 private:
  struct Extremes {
    explicit Extremes(int64_t value) : complement_of_least(~value), greatest(value) {}
    int64_t least() const { return ~complement_of_least; }
    bool differ() const { return least() != greatest; }

    int64_t complement_of_least;
    int64_t greatest;
  };

  Extremes error_, job_, type_, n_, lengths_;
};

static_assert(sizeof(Agreement) == Agreement::kWords * sizeof(int64_t));

}  // namespace marchkit::collective

#endif  // MARCHKIT_CORE_COLLECTIVE_ARGUMENTS_H_
