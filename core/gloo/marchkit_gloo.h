// A group of marchkit_collective.h whose ranks reach one another through Gloo.
//
//   auto context = std::make_shared<gloo::rendezvous::Context>(rank, ranks);
//   context->connectFullMesh(store, device);
//   marchkit_group* group;
//   if (marchkit::GroupOverGloo(&group, context) != MARCHKIT_GROUP_OK) ...

#ifndef MARCHKIT_CORE_GLOO_MARCHKIT_GLOO_H_
#define MARCHKIT_CORE_GLOO_MARCHKIT_GLOO_H_

#include <gloo/context.h>

#include <memory>

#include "marchkit_collective.h"

namespace marchkit {

// Collective. The context is connected, and may go on serving Gloo's own collectives. The group has
// its ranks, and the timeout that it has now. Ranks of one machine share memory instead of using
// it.
marchkit_group_status GroupOverGloo(marchkit_group** group, std::shared_ptr<gloo::Context> context);

}  // namespace marchkit

#endif  // MARCHKIT_CORE_GLOO_MARCHKIT_GLOO_H_
