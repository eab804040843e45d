#include "core/collective/arguments.h"

#include <algorithm>
#include <cinttypes>
#include <string_view>

#include "core/collective/errors.h"
#include "core/denormals/control.h"
#include "core/element_size.h"
#include "core/return_if_error.h"

namespace marchkit::collective {
namespace {

using internal::ElementSize;
using internal::kTypeNames;

constexpr const char* kJobs[] = {"a sum", "an average", "Adasum"};
constexpr Status kMismatch = MARCHKIT_GROUP_MISMATCH;

// An agreement's error is the rank times this, plus its status.
constexpr int64_t kStatuses = 256;
constexpr int64_t kNoError = INT64_MAX;

template <typename Numbers>
uint64_t Hash(const Numbers& numbers) {
  uint64_t hash = 0;
  for (const auto number : numbers) {
    const uint64_t product = (hash + static_cast<uint64_t>(number) + 1) * 0x9e3779b97f4a7c15;
    hash = product ^ product >> 29;
  }
  return hash;
}

}  // namespace

Status CheckType(marchkit_type type) {
  return ElementSize(type) != 0 ? 0 : Fail(kInvalid, "%d is not a marchkit_type", type);
}

Status SetLengths(Call& call, const size_t* lengths, size_t tensor_count) {
  if (lengths == nullptr && tensor_count > 0) return Fail(kInvalid, "`lengths` is null");
  call.lengths = {lengths, tensor_count};
  call.n = 0;
  for (const size_t length : call.lengths) {
    if (__builtin_add_overflow(call.n, length, &call.n)) {
      return Fail(kInvalid, "the tensors together do not fit in memory");
    }
  }
  return 0;
}

Status CheckCall(const Call& call, const void* out, const void* in) {
  MARCHKIT_RETURN_IF_ERROR(CheckType(call.type));
  if (call.job != Job::kSum && !internal::IsFloating(call.type)) {
    return Fail(MARCHKIT_GROUP_UNSUPPORTED, "%s takes a floating type, not %s",
                kJobs[static_cast<int>(call.job)], kTypeNames[call.type]);
  }
  if (call.n == 0) return 0;
  if (out == nullptr || in == nullptr) {
    return Fail(kInvalid, "`%s` is null", out == nullptr ? "out" : "in");
  }
  if (call.n > PTRDIFF_MAX / ElementSize(call.type)) {
    return Fail(kInvalid, "%zu elements do not fit in memory", call.n);
  }
  const auto a = reinterpret_cast<uintptr_t>(out);
  const auto b = reinterpret_cast<uintptr_t>(in);
  if (a != b && (a < b ? b - a : a - b) < call.n * ElementSize(call.type)) {
    return Fail(kInvalid, "`out` and `in` overlap, but are not the same");
  }
  return 0;
}

Proposal Proposal::Of(Status own, const Call& call) {
  static const uint64_t kVariant = Hash(std::string_view(marchkit_kernel_cpu()));
  const uint32_t mode = internal::ReadControl() & (internal::kFlushBits | internal::kRoundingBits);
  return {.status = own,
          .job = static_cast<uint16_t>(call.job),
          .type = static_cast<uint16_t>(call.type),
          .n = call.n,
          .lengths = Hash(call.lengths),
          .arithmetic = kVariant ^ mode};
}

Agreement::Agreement(size_t rank, const Proposal& proposal)
    : error_(proposal.status == 0 ? kNoError
                                  : static_cast<int64_t>(rank) * kStatuses + proposal.status),
      job_(proposal.job),
      type_(proposal.type),
      n_(static_cast<int64_t>(proposal.n)),
      lengths_(static_cast<int64_t>(proposal.lengths)) {}

void Agreement::Merge(const Agreement& other) {
  for (const auto member : {&Agreement::error_, &Agreement::job_, &Agreement::type_, &Agreement::n_,
                            &Agreement::lengths_}) {
    Extremes& own = this->*member;
    own.complement_of_least =
        std::max(own.complement_of_least, (other.*member).complement_of_least);
    own.greatest = std::max(own.greatest, (other.*member).greatest);
  }
}

Status Agreement::Verdict(Status own) const {
  if (error_.least() != kNoError) {
    const auto status = static_cast<Status>(error_.least() % kStatuses);
    if (status == own) return own;  // This rank's message says more.
    return Fail(status, "rank %" PRId64 " %s; its own message has the details",
                error_.least() / kStatuses,
                status == MARCHKIT_GROUP_OUT_OF_MEMORY ? "is out of memory" : "has a bad argument");
  }
  if (job_.differ()) {
    return Fail(kMismatch, "some ranks ask for %s and others for %s", kJobs[job_.least()],
                kJobs[job_.greatest]);
  }
  if (type_.differ()) {
    return Fail(kMismatch, "some ranks have %s and others %s", kTypeNames[type_.least()],
                kTypeNames[type_.greatest]);
  }
  if (n_.differ()) {
    return Fail(kMismatch, "the ranks have from %" PRId64 " to %" PRId64 " elements", n_.least(),
                n_.greatest);
  }
  return lengths_.differ() ? Fail(kMismatch, "the ranks' tensors differ in number or in length")
                           : 0;
}

}  // namespace marchkit::collective
