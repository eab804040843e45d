// The message that goes with a status. On the CPU a Status is a marchkit_group_status.

#ifndef MARCHKIT_CORE_COLLECTIVE_ERRORS_H_
#define MARCHKIT_CORE_COLLECTIVE_ERRORS_H_

#include <exception>

#include "core/collective/call.h"
#include "core/collective/marchkit_collective.h"

namespace marchkit::collective {

inline constexpr Status kInvalid = MARCHKIT_GROUP_INVALID_ARGUMENT;

// Sets this thread's message, and returns `status`. No argument may be LastError().
[[gnu::format(printf, 2, 3)]] Status Fail(Status status, const char* format, ...);

// The same for the system call that has just set errno.
Status FailedCall(const char* function);

const char* LastError();

// Returns the status that `work` does, or one for its exception.
template <typename Work>
Status WithoutExceptions(Work work) {
  try {
    return work();
  } catch (const std::exception& error) {
    return Fail(MARCHKIT_GROUP_FAILED, "%s", error.what());
  }
}

}  // namespace marchkit::collective

#endif  // MARCHKIT_CORE_COLLECTIVE_ERRORS_H_
