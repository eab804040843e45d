// What a marchkit_group is, for the functions that make one.

#ifndef MARCHKIT_CORE_COLLECTIVE_HANDLE_H_
#define MARCHKIT_CORE_COLLECTIVE_HANDLE_H_

#include <memory>

#include "core/collective/communicator.h"
#include "core/collective/errors.h"
#include "core/collective/marchkit_collective.h"
#include "core/return_if_error.h"

struct marchkit_group {
  marchkit::collective::Communicator communicator;
};

namespace marchkit::collective {

// Sets `*group` to a new group on which start(communicator) has succeeded, or else to null.
template <typename Start>
marchkit_group_status MakeGroup(marchkit_group** group, Start start) {
  return static_cast<marchkit_group_status>(WithoutExceptions([&]() -> Status {
    if (group == nullptr) return Fail(MARCHKIT_GROUP_INVALID_ARGUMENT, "`group` is null");
    *group = nullptr;
    auto made = std::make_unique<marchkit_group>();
    MARCHKIT_RETURN_IF_ERROR(start(made->communicator));
    *group = made.release();
    return 0;
  }));
}

}  // namespace marchkit::collective

#endif  // MARCHKIT_CORE_COLLECTIVE_HANDLE_H_
