// Finds out over a network which ranks are on this machine, and has them share memory.

#ifndef MARCHKIT_CORE_COLLECTIVE_NEIGHBOURS_H_
#define MARCHKIT_CORE_COLLECTIVE_NEIGHBOURS_H_

#include <memory>

#include "core/collective/call.h"
#include "core/collective/network.h"
#include "core/collective/shared_memory.h"

namespace marchkit::collective {

// Collective. `memory` stays null for a rank that is alone on its machine, that has
// MARCHKIT_SHARED_MEMORY=0, or that cannot share memory. The last says so on standard error.
Status ShareWithNeighbours(Network& network, Seconds timeout,
                           std::unique_ptr<SharedMemory>& memory);

}  // namespace marchkit::collective

#endif  // MARCHKIT_CORE_COLLECTIVE_NEIGHBOURS_H_
