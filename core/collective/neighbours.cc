#include "core/collective/neighbours.h"

#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "core/collective/errors.h"
#include "core/collective/meeting.h"
#include "core/return_if_error.h"

namespace marchkit::collective {
namespace {

// The ranks have just heard from one another, so one that takes longer is not coming.
constexpr Seconds kLongestMeeting(20);

using Uuid = std::array<char, 40>;

// Ranks with equal places can meet. One that is all zeros is nowhere.
struct Place {
  bool operator==(const Place&) const = default;

  Uuid boot;
  uint64_t network_namespace;
  uint64_t user;
};

struct Greeting {
  uint32_t protocol;
  Status status;
  Place place;
  // Of the meeting, if this rank is the first in its place.
  Uuid name;
};

Status ReadUuid(const char* path, Uuid& uuid) {
  const File file(open(path, O_RDONLY | O_CLOEXEC));
  return file.is_open() && read(file.get(), uuid.data(), 36) == 36 ? 0 : FailedCall(path);
}

Status Locate(Greeting& greeting) {
  File trial;
  MARCHKIT_RETURN_IF_ERROR(MakeMemoryFile(0, trial));
  MARCHKIT_RETURN_IF_ERROR(ReadUuid("/proc/sys/kernel/random/uuid", greeting.name));
  Uuid boot = {};
  MARCHKIT_RETURN_IF_ERROR(ReadUuid("/proc/sys/kernel/random/boot_id", boot));
  struct stat space = {};
  if (stat("/proc/self/ns/net", &space) != 0) return FailedCall("/proc/self/ns/net");
  greeting.place = {boot, space.st_ino, geteuid()};
  return 0;
}

Status ReadSwitch(bool& is_on) {
  const char* value = std::getenv("MARCHKIT_SHARED_MEMORY");
  char word[8] = "1", more = 0;
  const bool is_one_word = value == nullptr || std::sscanf(value, "%7s %c", word, &more) < 2;
  const auto is = [&](const char* name) { return is_one_word && strcasecmp(word, name) == 0; };
  is_on = is("1") || is("on") || is("true") || is("yes");
  if (is_on || is("0") || is("off") || is("false") || is("no")) return 0;
  return Fail(MARCHKIT_GROUP_INVALID_ARGUMENT, "MARCHKIT_SHARED_MEMORY has to be 0 or 1");
}

void WarnOfLastError() {
  static std::atomic_flag warned;
  if (warned.test_and_set()) return;
  std::fprintf(stderr,
               "marchkit: cannot share memory between ranks, so the slower network is used: %s\n"
               "  MARCHKIT_SHARED_MEMORY=0 uses the network without this message.\n",
               LastError());
}

template <typename Item>
Status TellEveryone(Network& network, const Item& own, Seconds timeout, std::vector<Item>& all) {
  all.assign(network.ranks, own);
  std::vector<Transfer> transfers;
  for (size_t peer = 0; peer < network.ranks; ++peer) {
    if (peer == network.rank) continue;
    transfers.push_back({peer, std::as_bytes(std::span(&own, 1)),
                         std::as_writable_bytes(std::span(&all[peer], 1))});
  }
  return network.Exchange(transfers, timeout);
}

Status Greet(Network& network, Seconds timeout, std::vector<Greeting>& all) {
  bool is_on = false;
  Greeting own = {kProtocol, ReadSwitch(is_on), {}, {}};
  if (is_on && network.ranks > 1 && Locate(own) != 0) WarnOfLastError();
  if (network.ranks > 1) MARCHKIT_RETURN_IF_ERROR(TellEveryone(network, own, timeout, all));
  MARCHKIT_RETURN_IF_ERROR(own.status);
  for (size_t rank = 0; rank < all.size(); ++rank) {
    if (all[rank].protocol != kProtocol) {
      return Fail(MARCHKIT_GROUP_MISMATCH, "rank %zu has another version of marchkit", rank);
    }
    if (all[rank].status != 0) {
      return Fail(all[rank].status, "rank %zu has a wrong MARCHKIT_SHARED_MEMORY", rank);
    }
  }
  return 0;
}

}  // namespace

Status ShareWithNeighbours(Network& network, Seconds timeout,
                           std::unique_ptr<SharedMemory>& memory) {
  std::vector<Greeting> greetings;
  MARCHKIT_RETURN_IF_ERROR(Greet(network, timeout, greetings));
  if (network.ranks == 1) return 0;

  // The ranks of a place with too many form several sets, as if on several machines.
  const Place& place = greetings[network.rank].place;
  std::vector<size_t> ranks;
  for (size_t rank = 0; rank < network.ranks && place != Place{}; ++rank) {
    if (greetings[rank].place != place) continue;
    if (ranks.size() == SharedMemory::kMostSeats) {
      if (ranks.back() >= network.rank) break;
      ranks.clear();
    }
    ranks.push_back(rank);
  }

  Status own = 0;
  if (ranks.size() > 1) {
    const size_t seat = std::ranges::find(ranks, network.rank) - ranks.begin();
    own = SharedMemory::Open(greetings[ranks[0]].name.data(), seat, ranks,
                             std::min(timeout / 2, kLongestMeeting), memory);
    if (own != 0) WarnOfLastError();
  }
  std::vector<Status> statuses;
  MARCHKIT_RETURN_IF_ERROR(TellEveryone(network, own, timeout, statuses));
  if (std::ranges::any_of(ranks, [&](size_t rank) { return statuses[rank] != 0; })) memory.reset();
  return 0;
}

}  // namespace marchkit::collective
