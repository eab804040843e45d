// Gets one file of memory to all the ranks of a machine.
//
// The file has no name, and is in no file system. So it ends with the last process that has it,
// however that ends, and the size of /dev/shm does not matter. Rank 0 hands it to the others over
// an abstract Unix socket, which leaves nothing behind either. Both ends check the other's user.

#ifndef MARCHKIT_CORE_COLLECTIVE_MEETING_H_
#define MARCHKIT_CORE_COLLECTIVE_MEETING_H_

#include <cstddef>
#include <string_view>

#include "core/collective/call.h"
#include "core/collective/file.h"
#include "core/collective/network.h"

namespace marchkit::collective {

// Changes with anything that ranks share: the segment's layout, or the messages between them.
inline constexpr unsigned kProtocol = 1;

inline constexpr size_t kLongestName = 80;

// Makes a file of `size` zeros.
Status MakeMemoryFile(size_t size, File& file);

// Waits until all the ranks have called with `name`, and gives each the same such file.
Status Meet(std::string_view name, size_t rank, size_t ranks, size_t size, Seconds timeout,
            File& file);

}  // namespace marchkit::collective

#endif  // MARCHKIT_CORE_COLLECTIVE_MEETING_H_
