// A group of marchkit_collective.h whose ranks reach one another through oneCCL.
//
//   ccl::communicator communicator = ccl::create_communicator(ranks, rank, kvs);
//   marchkit_group* group;
//   if (marchkit::GroupOverCcl(&group, communicator, 600) != MARCHKIT_GROUP_OK) ...

#ifndef MARCHKIT_CORE_CCL_MARCHKIT_CCL_H_
#define MARCHKIT_CORE_CCL_MARCHKIT_CCL_H_

#include <oneapi/ccl.hpp>

#include "marchkit_collective.h"

namespace marchkit {

// Collective. The communicator is for the CPU, and has to outlive the group. A call on the group is
// one of the communicator's collectives, so every rank keeps the same order among them. Ranks of
// one machine share memory instead of using it. The timeout is as for marchkit_group_join.
marchkit_group_status GroupOverCcl(marchkit_group** group, const ccl::communicator& communicator,
                                   double timeout_seconds);

}  // namespace marchkit

#endif  // MARCHKIT_CORE_CCL_MARCHKIT_CCL_H_
